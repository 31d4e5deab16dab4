# Compound action: create_ticket_and_post_message
# Input arguments: none
steps:
  - action: {action_name: create_ticket, output_key: ticket}
  - action: {action_name: post_message, input_args: {id: data.ticket.sys_id}, output_key: post}
  - return:
      output_mapper:
        post: data.post
        ticket_sys_id: data.ticket.sys_id
        ticket_no: data.ticket.ticket_no
        ticket_confirmation_code: data.ticket.confirmation_code
        ticket_slug: data.ticket.slug
