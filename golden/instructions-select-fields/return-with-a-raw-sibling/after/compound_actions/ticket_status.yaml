steps:
  - action:
      action_name: get_ticket
      output_key: found
  - return:
      output_mapper:
        ticket:
          status: data.found.status
          due_date: data.found.due_date
          assignee:
            name: data.found.assignee.name
        display_instructions_for_model: '"Only show the status and the due date."'
