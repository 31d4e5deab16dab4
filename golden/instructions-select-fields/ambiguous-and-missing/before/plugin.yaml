activities:
  - action_activity:
      action_name: get_request
      output_mapper:
        system_instructions: Show the name, status and cost centre.
