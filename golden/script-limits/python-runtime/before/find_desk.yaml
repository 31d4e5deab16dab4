steps:
  - action:
      action_name: list_rooms
      output_key: found
  - script:
      input_args:
        rooms: data.found.rooms
      code: |
        import json
        class Room:
            pass
        _count = len(rooms)
        result = _count
      output_key: made
  - return:
      output_mapper:
        rooms: data.made
