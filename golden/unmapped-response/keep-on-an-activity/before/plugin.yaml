activities:
  # refactor: keep history[].event, title, number
  - action_activity:
      action_name: get_ticket
      input_mapper:
        id: '"8f31"'
      output_key: ticket
  - content_activity:
      text: "Ask {{data.ticket.assignee.name}}."
