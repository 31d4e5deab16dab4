steps:
  - action: {action_name: get_user, output_key: user}
  - script:
      input_args: {user: data.user}
      output_key: short
      code: '{"name": user["name"]}'
  - script: {output_key: loud, code: 'data.short["name"].upper()'}
  - return: {output_mapper: {name: data.short.name, loud: data.loud}}
