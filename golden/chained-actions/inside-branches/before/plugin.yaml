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
            - content_activity:
                text: "Opened {{data.ticket.number}}."
      default:
        activities:
          - action_activity:
              action_name: get_office
              output_key: office
          - action_activity:
              action_name: list_desks
              input_mapper:
                office: data.office.id
              output_key: found
