activities:
  - action_activity:
      action_name: get_ticket
      output_mapper:
        system_instructions: Show the due date in bold. Always include the link.
