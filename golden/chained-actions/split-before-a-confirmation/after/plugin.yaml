activities:
  - action_activity:
      action_name: list_desks_for_user
      input_mapper:
        user_email_addr: meta_info.user.email_addr
      output_key: desks_found
      wait_execution: true
  - action_activity:
      action_name: reserve_desk
      input_mapper:
        desk: data.desks_found.found.desks[0].id
      confirmation_policy: true
