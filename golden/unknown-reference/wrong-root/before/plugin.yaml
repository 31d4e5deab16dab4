slots:
  - {name: seats, description: How many seats., data_type: integer, validation_policy: {rule: seats > 0}}
activities:
  - action_activity: {action_name: find_room, required_slots: [seats], output_key: room}
  - action_activity:
      action_name: book_room
      input_mapper: {id: response.id, floor: room.floor}
