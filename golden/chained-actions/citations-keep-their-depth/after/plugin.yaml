activities:
  - action_activity:
      action_name: get_user_and_create_ticket
      input_mapper:
        user_email_addr: meta_info.user.email_addr
      output_key: ticket
      wait_execution: true
  - content_activity:
      text: "Opened {{data.ticket.result.friendly_id}}."
