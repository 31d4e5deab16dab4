activities:
  - action_activity:
      action_name: get_ticket
      output_mapper:
        title: response.title
        assignee_name: response.assignee.name
