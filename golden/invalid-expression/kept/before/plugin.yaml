activities:
  - action_activity:
      action_name: get_user
      input_mapper:
        a: data.x ++ 1
        b: Please wait
        c: $SOMETHING_NEW(data.x)
      output_key: user
