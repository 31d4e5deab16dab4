steps:
  - action:
      action_name: list_rooms
      output_key: found
  - script:
      input_args:
        rooms: data.found.rooms
        limit: data.limit
      code: |
        len(rooms)
      output_key: made
  - return:
      output_mapper:
        rooms: data.made
