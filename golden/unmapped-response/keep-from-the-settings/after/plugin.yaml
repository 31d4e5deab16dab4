activities:
  - action_activity:
      action_name: get_ticket
      output_mapper:
        assignee_name: response.assignee.name
        status: response.status
      output_key: ticket
