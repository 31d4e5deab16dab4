activities:
  - action_activity:
      action_name: plugin_get
      input_mapper:
        user_email_addr: meta_info.user.email_addr
      output_key: plugin_get
      wait_execution: true
  - decision_policy:
      cases:
        - condition: data.plugin_get.found_desks.$LENGTH() > 0
          activities:
            - action_activity:
                action_name: reserve_desk
                required_slots: [day]
                input_mapper:
                  desk: data.plugin_get.found_desks[0].id
