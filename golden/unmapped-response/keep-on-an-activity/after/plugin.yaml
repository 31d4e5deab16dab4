activities:
  - action_activity:
      action_name: get_ticket
      input_mapper:
        id: '"8f31"'
      output_mapper:
        number: response.number
        title: response.title
        history:
          MAP():
            items: IF response.history == NULL THEN [] ELSE response.history
            converter:
              event: item.event
        assignee:
          name: response.assignee.name
      output_key: ticket
  - content_activity:
      text: "Ask {{data.ticket.assignee.name}}."
