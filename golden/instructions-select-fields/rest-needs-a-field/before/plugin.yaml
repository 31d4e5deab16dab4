activities:
  - action_activity:
      action_name: get_ticket
      output_mapper:
        system_instructions: Show the number and title. If the status is closed, say so kindly.
