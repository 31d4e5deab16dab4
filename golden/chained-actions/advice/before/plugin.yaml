activities:
  - action_activity:
      action_name: get_user
      input_mapper:
        email: meta_info.user.email_addr
      output_key: user
  - decision_policy:
      cases:
        - condition: data.user.id != NULL
          activities:
            - action_activity:
                action_name: get_user
                input_mapper:
                  email: meta_info.user.email_addr
                output_key: again
