# Compound action: plugin_post
# Input arguments, to enter in the editor's form:
#   user_email_addr: string, optional
steps:
  - action:
      action_name: get_user
      input_args:
        email: data.user_email_addr
      output_key: boss
  - action:
      action_name: list_desks
      input_args:
        near: data.boss.manager.id
      output_key: found
  - action:
      action_name: post_message
      input_args:
        to: data.boss.manager.email
        count:
          EVAL():
            expression: mapped_labels.$LENGTH()
            args:
              mapped_labels:
                MAP():
                  items: data.found.desks
                  converter: item.label
        dropped: "NULL"
      output_key: post
  - return:
      output_mapper:
        post: data.post
        state:
          CONDITIONAL():
            condition: data.found.total > 0
            on_pass: '"some"'
            on_fail: '"none"'
