slots:
  desk:
    description: Where to sit.
    data_type: u_Desk
    resolver:
      strategy_mapping: {options: data.found.desks}
  approver:
    description: Who signs it off.
    data_type: string
    fallback: data.user.manager.email
activities:
  - action_activity:
      action_name: get_user
      input_mapper:
        email: meta_info.user.email_addr
      output_key: user
  - action_activity:
      action_name: list_desks
      input_mapper:
        user: data.user.id
      output_key: found
  - action_activity:
      action_name: reserve_desk
      required_slots: [desk, approver]
      input_mapper:
        desk: data.desk.id
        approver: data.approver
