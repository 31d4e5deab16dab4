activities:
  - action_activity:
      action_name: get_ticket
      output_mapper:
        number: response.number
        assignee_name: response.assignee.name
        due_date: response.due_date
        created_at: response.created_at
        system_instructions: '"Be brief."'
      output_key: ticket
  - content_activity:
      text: "Opened on {{data.ticket.created_at}}."
