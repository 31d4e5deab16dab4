activities:
  - action_activity:
      action_name: get_user
      input_mapper:
        email: meta_info.user.email_addr
      output_key: user
  - action_activity:
      action_name: create_ticket
      input_mapper:
        caller: data.user.id
      output_key: ticket
