activities:
  - action_activity:
      action_name: plugin_create
      input_mapper:
        user_email_addr: meta_info.user.email_addr
      output_key: plugin_create
      wait_execution: true
  - content_activity:
      text: "Opened {{data.plugin_create.result.friendly_id}}."
