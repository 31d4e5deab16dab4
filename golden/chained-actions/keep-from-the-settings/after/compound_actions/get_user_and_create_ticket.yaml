# Compound action: get_user_and_create_ticket
# Input arguments, to enter in the editor's form:
#   user_email_addr: string, optional
steps:
  - action:
      action_name: get_user
      input_args:
        email: data.user_email_addr
      output_key: user
  - action:
      action_name: create_ticket
      input_args:
        caller: data.user.id
      output_key: ticket
  - return:
      output_mapper:
        number: data.ticket.number
        url: data.ticket.url
