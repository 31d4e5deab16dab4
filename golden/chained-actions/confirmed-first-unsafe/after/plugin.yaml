activities:
  - action_activity:
      action_name: plugin_post
      output_key: plugin_post
      confirmation_policy: true
      wait_execution: true
