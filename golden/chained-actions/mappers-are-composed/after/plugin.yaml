activities:
  - action_activity:
      action_name: list_desks_and_post_message
      input_mapper:
        user_email_addr: meta_info.user.email_addr
      output_key: outcome
      wait_execution: true
  - content_activity:
      text: "Desks: {{data.outcome.found_state}}."
