# Compound action: get_user_and_weather
# Input arguments, to enter in the editor's form:
#   user_email_addr: string, optional
steps:
  - action:
      action_name: get_user
      input_args:
        email: data.user_email_addr
      output_key: user
  - action:
      action_name: list_desks
      input_args:
        user: data.user.id
      output_key: found
  - action:
      action_name: get_weather
      output_key: sky
  - return:
      output_mapper:
        sky: data.sky
        found_desks:
          CONDITIONAL():
            condition: data.found.desks != NULL AND data.found.desks.$LENGTH() > 0
            on_pass:
              - id: data.found.desks[0].id
            on_fail: data.found.desks
