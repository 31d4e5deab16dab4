slots:
  - name: seats
    description: How many seats. Must be between 2 and 40.
    data_type: integer
activities:
  - action_activity:
      action_name: find_user
      required_slots: [seats]
      output_key: user
  - action_activity:
      action_name: list_rooms
      input_mapper:
        site: data.user.site
        seats: data.seats
      output_key: rooms
  - content_activity:
      text: "{{data.rooms.total}} rooms for {{data.user.name}}"
