steps:
  - action:
      action_name: get_ticket
      output_key: found
  - return:
      output_mapper:
        ticket: data.found
        display_instructions_for_model: '"Only show the status and the due date."'
