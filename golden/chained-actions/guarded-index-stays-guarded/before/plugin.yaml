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
      action_name: get_weather
      output_key: sky
  - decision_policy:
      cases:
        - condition: data.found.desks.$LENGTH() > 0
          activities:
            - action_activity:
                action_name: reserve_desk
                required_slots: [day]
                input_mapper:
                  desk: data.found.desks[0].id
