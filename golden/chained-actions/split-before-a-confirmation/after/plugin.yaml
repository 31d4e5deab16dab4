activities:
  - action_activity:
      action_name: plugin_list
      input_mapper:
        user_email_addr: meta_info.user.email_addr
      output_key: plugin_list
      wait_execution: true
  - action_activity:
      action_name: reserve_desk
      input_mapper:
        desk: data.plugin_list.found.desks[0].id
      confirmation_policy: true
