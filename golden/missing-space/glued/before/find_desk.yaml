- action:
    action_name: get_user
    input_args:
      id:data.user_id
    output_key: user
