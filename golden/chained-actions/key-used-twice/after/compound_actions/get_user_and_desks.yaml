# Compound action: get_user_and_desks
# Input arguments: none
steps:
  - action:
      action_name: get_user
      output_key: out
  - action:
      action_name: get_office
      input_args:
        user: data.out.id
      output_key: get_office
  - action:
      action_name: list_desks
      input_args:
        office: data.get_office.id
      output_key: list_desks
  - return:
      output_mapper:
        list_desks: data.list_desks
