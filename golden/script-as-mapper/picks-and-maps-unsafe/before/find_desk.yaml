steps:
  - action:
      action_name: list_rooms
      output_key: found
  - script:
      input_args:
        rooms: data.found.rooms
      code: |
        [{"name": room["name"], "floor": room.get("site").get("floor")} for room in rooms]
      output_key: made
  - return:
      output_mapper:
        rooms: data.made
