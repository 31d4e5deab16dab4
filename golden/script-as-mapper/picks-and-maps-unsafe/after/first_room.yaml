steps:
  - action:
      action_name: list_rooms
      output_key: found
  - return:
      output_mapper:
        title: data.found.name
