steps:
  - action:
      action_name: list_rooms
      output_key: found
  - script:
      input_args:
        rooms: data.found.rooms
      code: |
        names = [room["name"] for room in rooms]
        note = "import nothing"
        ", ".join(names)
      output_key: made
  - return:
      output_mapper:
        rooms: data.made
