# Compound action: list_desks_for_office
# Input arguments: none
steps:
  - action:
      action_name: get_office
      output_key: office
  - action:
      action_name: list_desks
      input_args:
        office: data.office.id
      output_key: found
  - return:
      output_mapper:
        found: data.found
