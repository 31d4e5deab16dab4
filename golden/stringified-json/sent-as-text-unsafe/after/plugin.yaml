activities:
  - action_activity:
      action_name: get_config
      output_mapper:
        config: $PARSE_JSON(response.body)
