activities:
  - action_activity:
      action_name: get_user
      output_key: user
      confirmation_polcy: true
      owner: service desk
