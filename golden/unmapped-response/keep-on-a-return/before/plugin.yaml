steps:
  - action:
      action_name: list_desks
      output_key: found
  # refactor: keep desks[].floor, desks[].id
  - return:
      output_mapper:
        desks: data.found.desks
