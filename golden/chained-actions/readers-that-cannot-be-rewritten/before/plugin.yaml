activities:
  - action_activity:
      action_name: get_user
      output_key: user
  - action_activity:
      action_name: get_office
      output_key: office
      retries: 3
  - action_activity:
      action_name: get_weather
      output_key: sky
  - action_activity:
      action_name: post_message
      required_slots: [channel]
      input_mapper:
        to: data.user.email %% 2
        all: $STRINGIFY_JSON(data)
