slots:
  - {name: size, data_type: string, description: "The shirt size. Must be small, medium or large."}
  - {name: team, data_type: string, description: "The team, such as Sales or Legal."}
activities:
  - decision_policy:
      cases:
        - condition: data.size == "Large"
          activities:
            - content_activity:
                text: "That takes a week."
