activities:
  - action_activity:
      action_name: hardware_create
      input_mapper:
        user_email_addr: meta_info.user.email_addr
      output_key: hardware_create
      wait_execution: true
  - content_activity:
      text: "Done."
