activities:
  - action_activity:
      action_name: create_ticket_and_case
      input_mapper:
        user_email_addr: meta_info.user.email_addr
        user_country_code: meta_info.user.country_code
      output_key: outcome
      wait_execution: true
  - content_activity:
      text: "Opened {{data.outcome.ticket.number}}."
