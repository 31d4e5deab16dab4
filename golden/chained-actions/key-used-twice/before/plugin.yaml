activities:
  - action_activity:
      action_name: get_user
      output_key: out
  - action_activity:
      action_name: get_office
      input_mapper:
        user: data.out.id
      output_key: out
  - action_activity:
      action_name: list_desks
      input_mapper:
        office: data.out.id
