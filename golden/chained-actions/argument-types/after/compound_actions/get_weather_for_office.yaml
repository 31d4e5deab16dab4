# Compound action: get_weather_for_office
# Input arguments, to enter in the editor's form:
#   size: string, optional
#   guests: list[User], required
#   desk: object, required
#   note: string, optional
steps:
  - action:
      action_name: get_office
      input_args:
        size: data.size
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
