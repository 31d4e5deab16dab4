activities:
  - decision_policy:
      cases:
        - condition: meta_info.user.country_code == "US"
          activities:
            - action_activity:
                action_name: plugin_create
                input_mapper:
                  user_email_addr: meta_info.user.email_addr
                output_key: plugin_create
                wait_execution: true
            - content_activity:
                text: "Opened {{data.plugin_create.ticket.number}}."
      default:
        activities:
          - action_activity:
              action_name: plugin_list
              output_key: plugin_list
              wait_execution: true
