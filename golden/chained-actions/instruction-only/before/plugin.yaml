activities:
  - action_activity: {action_name: get_user, output_key: user}
  - action_activity:
      action_name: list_desks
      input_mapper: {site: data.user.site}
      output_mapper: {system_instructions: Be brief.}
