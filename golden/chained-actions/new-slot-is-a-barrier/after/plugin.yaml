slots:
  - name: title
    description: What is wrong.
    data_type: string
activities:
  - action_activity:
      action_name: get_user
      input_mapper:
        email: meta_info.user.email_addr
      output_key: user
  - action_activity:
      action_name: create_ticket_and_post_message
      required_slots: [title]
      input_mapper:
        user_id: data.user.id
        title: data.title
      output_key: outcome
      wait_execution: true
