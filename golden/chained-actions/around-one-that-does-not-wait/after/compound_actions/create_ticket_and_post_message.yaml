# Compound action: create_ticket_and_post_message
# Input arguments, to enter in the editor's form:
#   user_id: unknown, optional
steps:
  - action:
      action_name: create_ticket
      input_args:
        caller: data.user_id
      output_key: ticket
  - action:
      action_name: post_message
      input_args:
        link: data.ticket.url
      output_key: post
  - return:
      output_mapper:
        post: data.post
        ticket: data.ticket
