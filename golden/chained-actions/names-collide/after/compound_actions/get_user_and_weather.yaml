# Compound action: get_user_and_weather
# Input arguments, to enter in the editor's form:
#   input_user_id: unknown, optional
steps:
  - action:
      action_name: get_user
      input_args:
        id: data.input_user_id
      output_key: user_id
  - action:
      action_name: get_office
      input_args:
        user: data.user_id.id
      output_key: result
  - action:
      action_name: get_weather
      input_args:
        office: data.result.id
      output_key: sky
  - return:
      output_mapper:
        sky: data.sky
        user_id_name: data.user_id.name
        result_name: data.result.name
