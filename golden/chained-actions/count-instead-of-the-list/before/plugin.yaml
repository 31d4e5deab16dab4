activities:
  - action_activity:
      action_name: list_desks
      output_key: found
  - action_activity:
      action_name: get_weather
      output_key: sky
  - decision_policy:
      cases:
        - condition: data.found.desks.$LENGTH() == 0
          activities:
            - content_activity:
                text: "Nothing is free."
            - exit: {}
