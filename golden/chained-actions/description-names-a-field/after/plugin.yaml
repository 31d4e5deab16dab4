slots:
  - {name: cc, data_type: string, description: Who to copy. Offer the manager email first.}
activities:
  - action_activity:
      action_name: list_desks_for_user
      input_mapper:
        user_email_addr: meta_info.user.email_addr
      output_key: desks_found
      wait_execution: true
  - action_activity:
      action_name: reserve_desk
      required_slots: [cc]
      input_mapper:
        cc: data.cc
