slots:
  - name: size
    description: The shirt size. Must be small, medium or large. If it is not, ask again.
    data_type: string
    fallback: '"medium"'
activities:
  - decision_policy:
      required_slots: [size]
      cases:
        - condition: data.size == "large"
          activities:
            - content_activity:
                text: "{{data.size}} takes a week."
  - action_activity:
      action_name: order_shirt
      input_mapper:
        size: data.size.$UPPERCASE()
