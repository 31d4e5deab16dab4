activities:
  - action_activity:
      action_name: get_user_and_weather
      required_slots: [user]
      input_mapper:
        input_user_id: data.user.id
      output_key: found
      wait_execution: true
  - content_activity:
      text: "{{data.found.user_id_name}} in {{data.found.result_name}}"
