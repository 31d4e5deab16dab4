steps:
  - action:
      action_name: list_desks
      output_key: found
  - return:
      output_mapper:
        desks: data.found.desks
        total: data.found.total
