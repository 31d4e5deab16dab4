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
      action_name: create_ticket
      input_mapper:
        caller: data.user.id
      output_key: ticket
  - action_activity:
      action_name: post_message
      input_mapper:
        link: data.ticket.url
      output_key: post
