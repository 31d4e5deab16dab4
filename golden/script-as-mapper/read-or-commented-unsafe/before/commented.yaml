steps:
  - action: {action_name: get_user, output_key: user}
  - script:
      input_args: {user: data.user}
      output_key: short
      code: |
        {"name": user["name"]}  # never the salary
  - return: {output_mapper: {name: data.short.name}}
