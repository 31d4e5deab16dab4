activities:
  - action_activity:
      action_name: get_user_and_desks
      output_key: found
      wait_execution: true
