activities:
  # refactor: kep id
  # refactor: ignore[chained-action]
  - action_activity:
      action_name: get_user
      output_key: user
