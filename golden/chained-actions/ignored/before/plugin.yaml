activities:
  # refactor: ignore[chained-actions]
  - action_activity:
      action_name: get_user
      output_key: user
  - action_activity:
      action_name: create_ticket
      input_mapper:
        caller: data.user.id
      output_key: ticket
