activities:
  - decision_policy:
      cases:
        - condition: meta_info.user.country_code == "US"
          activities:
            - action_activity:
                action_name: get_user
                input_mapper:
                  email: meta_info.user.email_addr
                output_key: user
            - action_activity:
                action_name: create_ticket
                input_mapper:
                  caller: data.user.id
                output_key: ticket
      default:
        activities:
          - action_activity:
              action_name: create_case
              output_key: ticket
  - content_activity:
      text: "Opened {{data.ticket.number}}."
