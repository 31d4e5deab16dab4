steps:
  - action:
      action_name: list_rooms
      output_key: found
  - script:
      input_args:
        rooms: data.found.rooms
      code: |
        sorted(rooms, key=lambda room: room["name"])
      output_key: made
  - return:
      output_mapper:
        rooms: data.made
