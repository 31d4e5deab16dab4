steps:
  - action:
      action_name: list_rooms
      output_key: found
  - script:
      input_args:
        found: data.found
      code: |
        {"title": found["name"], "seats": found["seats"]}
      output_key: made
  - return:
      output_mapper:
        title: data.made.title
