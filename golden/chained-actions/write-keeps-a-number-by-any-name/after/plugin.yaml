- action_activity:
    action_name: plugin_post
    output_key: plugin_post
    wait_execution: true
