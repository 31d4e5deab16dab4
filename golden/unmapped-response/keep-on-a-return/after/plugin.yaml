steps:
  - action:
      action_name: list_desks
      output_key: found
  - return:
      output_mapper:
        desks:
          MAP():
            items: IF data.found.desks == NULL THEN [] ELSE data.found.desks
            converter:
              id: item.id
              floor: item.floor
