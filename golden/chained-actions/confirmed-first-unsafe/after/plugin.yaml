activities:
  - action_activity:
      action_name: create_ticket_and_post_message
      input_mapper:
        title: '"Broken"'
      output_key: outcome
      confirmation_policy: true
      wait_execution: true
