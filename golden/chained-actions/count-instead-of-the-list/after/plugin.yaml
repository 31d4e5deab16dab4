activities:
  - action_activity:
      action_name: list_desks_and_weather
      output_key: found
      wait_execution: true
  - decision_policy:
      cases:
        - condition: data.found.found_desks_count == 0
          activities:
            - content_activity:
                text: "Nothing is free."
            - exit: {}
