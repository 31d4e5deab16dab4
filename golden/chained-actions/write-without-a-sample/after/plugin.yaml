activities:
  - action_activity:
      action_name: create_ticket_and_post_message
      input_mapper:
        user_email_addr: meta_info.user.email_addr
      output_key: outcome
      wait_execution: true
