activities:
  - action_activity:
      action_name: find_desk
      input_mapper:
        limit: 5
        floor: 3
      output_key: desk
