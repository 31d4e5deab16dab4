steps:
  - action: {action_name: get_user, output_key: found}
  - return: {output_mapper: {id: data.found.id}}
