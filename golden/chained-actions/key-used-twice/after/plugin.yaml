activities:
  - action_activity:
      action_name: plugin_list
      output_key: plugin_list
      wait_execution: true
