activities:
  - action_activity:
      action_name: get_user_and_weather
      input_mapper:
        user_email_addr: meta_info.user.email_addr
      output_key: found
      wait_execution: true
  - decision_policy:
      cases:
        - condition: data.found.found_desks.$LENGTH() > 0
          activities:
            - action_activity:
                action_name: reserve_desk
                required_slots: [day]
                input_mapper:
                  desk: data.found.found_desks[0].id
