# Compound action: list_desks_for_user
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
  - return:
      output_mapper:
        found: data.found
        user: data.user
