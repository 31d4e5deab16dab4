activities:
  - action_activity:
      action_name: get_user
      input_mapper:
        email: meta_info.user.email_addr
      output_key: user
  - action_activity:
      action_name: send_survey
      input_mapper:
        to: data.user.email
      wait_execution: false
  - action_activity:
      action_name: create_ticket_and_post_message
      input_mapper:
        user_id: data.user.id
      output_key: outcome
      wait_execution: true
