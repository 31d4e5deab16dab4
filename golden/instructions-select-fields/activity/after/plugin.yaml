activities:
  - action_activity:
      action_name: get_ticket
      output_mapper:
        system_instructions: Show only the ticket number, who it's assigned to and when it is due. Be brief.
        number: response.number
        assignee_name: response.assignee.name
        due_date: response.due_date
        created_at: response.created_at
      output_key: ticket
  - content_activity:
      text: "Opened on {{data.ticket.created_at}}."
