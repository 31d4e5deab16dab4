activities:
  - decision_policy:
      cases:
        - condition: meta_info.user.country_code == "US"
          activities:
            - action_activity:
                action_name: get_user_and_create_ticket
                input_mapper:
                  user_email_addr: meta_info.user.email_addr
                output_key: outcome
                wait_execution: true
            - content_activity:
                text: "Opened {{data.outcome.ticket.number}}."
      default:
        activities:
          - action_activity:
              action_name: list_desks_for_office
              output_key: desks_found
              wait_execution: true
