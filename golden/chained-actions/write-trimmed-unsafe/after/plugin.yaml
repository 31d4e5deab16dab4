activities:
  - action_activity:
      action_name: plugin_post
      input_mapper:
        user_email_addr: meta_info.user.email_addr
      output_key: plugin_post
      wait_execution: true
  - content_activity:
      text: "Opened {{data.plugin_post.ticket_number}}."
