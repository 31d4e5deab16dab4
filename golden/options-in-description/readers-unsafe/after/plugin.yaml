slots:
  - name: size
    description: The shirt size.
    data_type: string
    fallback: '{"display_value": "medium", "value": "medium"}'
    resolver:
      options:
        - display_value: small
          value: small
        - display_value: medium
          value: medium
        - display_value: large
          value: large
activities:
  - decision_policy:
      required_slots: [size]
      cases:
        - condition: data.size.value == "large"
          activities:
            - content_activity:
                text: "{{data.size.value}} takes a week."
  - action_activity:
      action_name: order_shirt
      input_mapper:
        size: data.size.value.$UPPERCASE()
