# Compound action: list_desks_for_user
# Input arguments: none
steps:
  - action:
      action_name: get_user
      output_key: user
  - action:
      action_name: list_desks
      input_args:
        user: data.user["x-id"]
      output_key: found
  - return:
      output_mapper:
        found: data.found
        user_email: data.user.email
