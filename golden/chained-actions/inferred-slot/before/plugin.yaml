slots:
  - {name: level, data_type: integer, inference_policy: always_infer, fallback: '1'}
activities:
  - action_activity:
      action_name: get_user
      input_mapper:
        email: meta_info.user.email_addr
      output_key: user
  - action_activity:
      action_name: list_desks
      input_mapper:
        user: data.user.id
      output_key: found
  - action_activity:
      action_name: reserve_desk
      required_slots: [level]
      input_mapper:
        floor: data.level
