steps:
  - action:
      action_name: list_rooms
      output_key: found
  - return:
      output_mapper:
        rooms:
          MAP():
            items: data.found.rooms
            converter:
              name: item.name
              floor: item.site.floor
