activities:
  - action_activity:
      action_name: who_am_i_and_create_ticket
      output_key: outcome
      wait_execution: true
