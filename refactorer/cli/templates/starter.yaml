# yaml-language-server: $schema=process.schema.json
# A conversation process, copied field by field from Agent Studio's editor.
name: my_plugin
description: What the plugin is for.

slots:
  - name: topic
    description: What the user is asking about.
    data_type: string
    # validation_policy:
    #   rule: value.$LENGTH() <= 80
    #   error_message: Use at most 80 characters.

# In the editor's order. Copy every required slot and confirmation: they decide what may be folded.
activities:
