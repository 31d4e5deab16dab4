slots:
  desk:
    description: Where to sit.
    data_type: u_Desk
    resolver:
      strategy_mapping: {options: data.desks_found.found.desks}
  approver:
    description: Who signs it off.
    data_type: string
    fallback: data.desks_found.manager_email
activities:
  - action_activity:
      action_name: list_desks_for_user
      input_mapper:
        user_email_addr: meta_info.user.email_addr
      output_key: desks_found
      wait_execution: true
  - action_activity:
      action_name: reserve_desk
      required_slots: [desk, approver]
      input_mapper:
        desk: data.desk.id
        approver: data.approver
