# Compound action: plugin_post
# Input arguments, to enter in the editor's form:
#   user_email_addr: string, optional
steps:
  - action:
      action_name: plugin_list
      input_args:
        user_email_addr: data.user_email_addr
      output_key: plugin_list
  - action:
      action_name: post_message
      input_args:
        to: data.plugin_list.boss_email
        count: data.plugin_list.found.labels.$LENGTH()
        dropped: data.plugin_list.found.total
      output_key: post
  - return:
      output_mapper:
        post: data.post
        plugin_list: data.plugin_list
