name: request_time_off
slots:
  - name: leave_type
    description: The kind of leave. Must be one of vacation, sick or parental. If it is not, ask again.
    data_type: string
  - name: days
    description: How many days off. At least 1 and no more than 25. Always ask the user.
    data_type: integer
activities:
  - action_activity:
      action_name: get_balance
      required_slots: [leave_type, days]
      input_mapper:
        type: data.leave_type
      output_mapper:
        left: response.balance.remaining_days
      output_key: balance
  - decision_policy:
      cases:
        - condition: data.balance.left < data.days
          activities:
            - content_activity:
                text: You have only {{data.balance.left}} days left.
            - exit: {}
  - action_activity:
      action_name: submit_request
      input_mapper:
        type: data.leave_type
        days: data.days
      output_mapper:
        reference: response.id
        approver: response.approver.name
      confirmation_policy: true
