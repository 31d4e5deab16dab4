# Compound action: create_ticket_and_post_message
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
  - action:
      action_name: post_message
      input_args:
        link: data.ticket.url
      output_key: post
  - return:
      output_mapper:
        post: data.post
        ticket_id: data.ticket.id
        ticket_number: data.ticket.number
        ticket_status: data.ticket.status
        ticket_url: data.ticket.url
        assignee_id: data.ticket.assignee.id
        assignee_name: data.ticket.assignee.name
