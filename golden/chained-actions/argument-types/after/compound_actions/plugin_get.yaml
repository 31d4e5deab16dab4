# Compound action: plugin_get
# Input arguments, to enter in the editor's form:
#   size_value: unknown, optional
#   guests: list[User], required
#   desk: object, required
#   note: string, optional
steps:
  - action:
      action_name: get_office
      input_args:
        size: data.size_value
        who: data.guests
        desk: data.desk
        note: data.note
      output_key: office
  - action:
      action_name: get_weather
      input_args:
        office: data.office.id
      output_key: sky
  - return:
      output_mapper:
        sky: data.sky
