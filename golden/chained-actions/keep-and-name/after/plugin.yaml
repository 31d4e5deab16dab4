activities:
  - action_activity:
      action_name: offer_desks
      input_mapper:
        user_email_addr: meta_info.user.email_addr
      output_key: found
      wait_execution: true
