activities:
  - action_activity:
      action_name: plugin_get
      output_key: plugin_get
      wait_execution: true
  - decision_policy:
      cases:
        - condition: data.plugin_get.found_desks_count == 0
          activities:
            - content_activity:
                text: "Nothing is free."
            - exit: {}
