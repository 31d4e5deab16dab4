activities:
  - action_activity:
      action_name: list_desks
      input_mapper:
        site: meta_info.user.office
      output_key: desks
