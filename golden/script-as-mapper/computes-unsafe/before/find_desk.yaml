steps:
  - action:
      action_name: list_rooms
      output_key: found
  - script:
      input_args:
        rooms: data.found.rooms
      code: |
        total = 0
        for room in rooms:
            total += room["seats"]
        total
      output_key: made
  - return:
      output_mapper:
        rooms: data.made
