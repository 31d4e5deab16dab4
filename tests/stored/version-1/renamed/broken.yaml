- action_activity:
    action_name: get_desk
    input_mapper: {id: data.nothing.(}
    output_mapper:
      result: {name: response.name}
    output_key: desk
