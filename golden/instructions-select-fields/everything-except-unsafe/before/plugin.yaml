activities:
  - action_activity:
      action_name: get_ticket
      output_mapper:
        system_instructions: Show everything except the history and the assignee.
