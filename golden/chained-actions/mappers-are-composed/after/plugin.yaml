activities:
  - action_activity:
      action_name: plugin_post
      input_mapper:
        user_email_addr: meta_info.user.email_addr
      output_key: plugin_post
      wait_execution: true
  - content_activity:
      text: "Desks: {{data.plugin_post.plugin_list.found.state}}."
