activities:
  - action_activity:
      action_name: get_ticket
      output_mapper:
        system_instructions: Show the title and who it is assigned to.
