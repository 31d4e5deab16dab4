activities:
  - action_activity:
      action_name: get_config
      output_mapper:
        config: response.body
