steps:
  action:
    action_name: list_desks
    output_key: desks
