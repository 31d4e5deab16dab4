# Compound action: offer_desks
# Input arguments, to enter in the editor's form:
#   user_email_addr: string, optional
steps:
  # Who is asking.
  - action:
      action_name: get_user
      input_args:
        email: data.user_email_addr
      output_key: user
  - action:
      action_name: list_desks
      input_args:
        user: data.user.id  # not the email
      output_key: found
  - return:
      output_mapper:
        total: data.found.total
        desks:
          MAP():
            items: IF data.found.desks == NULL THEN [] ELSE data.found.desks
            converter:
              label: item.label
