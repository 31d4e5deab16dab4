activities:
  - action_activity:
      action_name: plugin_create
      output_key: plugin_create
      wait_execution: true
