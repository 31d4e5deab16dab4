- action:
    action_name: page_team
    input_args:
      now: urgent && vip
      shift: day % 2
    output_key: paged
