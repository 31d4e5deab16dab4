slots:
  - name: seats
    description: How many seats.
    data_type: integer
    validation_policy:
      rule: value >= 2 AND value <= 40
      error_message: The number of seats must be from 2 to 40.
activities:
  - action_activity:
      action_name: rooms_list
      required_slots: [seats]
      input_mapper:
        seats: data.seats
      output_key: rooms_list
      wait_execution: true
  - content_activity:
      text: "{{data.rooms_list.rooms.total}} rooms for {{data.rooms_list.name}}"
