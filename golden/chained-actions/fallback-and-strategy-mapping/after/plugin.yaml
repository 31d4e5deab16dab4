slots:
  desk:
    description: Where to sit.
    data_type: u_Desk
    resolver:
      strategy_mapping: {options: data.plugin_list.found.desks}
  approver:
    description: Who signs it off.
    data_type: string
    fallback: data.plugin_list.manager_email
activities:
  - action_activity:
      action_name: plugin_list
      input_mapper:
        user_email_addr: meta_info.user.email_addr
      output_key: plugin_list
      wait_execution: true
  - action_activity:
      action_name: reserve_desk
      required_slots: [desk, approver]
      input_mapper:
        desk: data.desk.id
        approver: data.approver
