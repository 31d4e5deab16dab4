activities:
  - action_activity:
      action_name: ticket_status
      output_key: out
  - content_activity:
      text: "Ask {{data.out.ticket.assignee.name}}."
