steps:
  - action: {action_name: get_user, output_key: user}
  - script:
      input_args: {user: data.user}
      output_key: short
      code: '{"name": user["name"]}'
  - action:
      action_name: notify_desk
      input_args: {name: data.short.name}
      progress_updates: {on_pending: "Telling the desk about {{data.short.name}}"}
