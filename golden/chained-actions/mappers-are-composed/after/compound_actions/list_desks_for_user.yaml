# Compound action: list_desks_for_user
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
  - return:
      output_mapper:
        found:
          labels:
            MAP():
              items: data.found.desks
              converter: item.label
          state:
            CONDITIONAL():
              condition: data.found.total > 0
              on_pass: '"some"'
              on_fail: '"none"'
        boss_email: data.boss.manager.email
