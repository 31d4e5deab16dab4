# Compound action: list_desks_and_weather
# Input arguments: none
steps:
  - action:
      action_name: list_desks
      output_key: found
  - action:
      action_name: get_weather
      output_key: sky
  - return:
      output_mapper:
        sky: data.sky
        found_desks_count: data.found.desks.$LENGTH()
