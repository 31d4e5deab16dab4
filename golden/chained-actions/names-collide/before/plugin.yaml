activities:
  - action_activity:
      action_name: get_user
      required_slots: [user]
      input_mapper:
        id: data.user.id
      output_key: user_id
  - action_activity:
      action_name: get_office
      input_mapper:
        user: data.user_id.id
      output_key: result
  - action_activity:
      action_name: get_weather
      input_mapper:
        office: data.result.id
      output_key: sky
  - content_activity:
      text: "{{data.user_id.name}} in {{data.result.name}}"
