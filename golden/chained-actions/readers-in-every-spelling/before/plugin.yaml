activities:
  - action_activity:
      action_name: get_user
      output_key: user
  - action_activity:
      action_name: list_desks
      input_mapper:
        user: data.user["x-id"]
      output_key: found
  - action_activity:
      action_name: post_message
      required_slots: [channel]
      input_mapper:
        text: '"data.user.id is only text"'
        labels: data.found.desks.$MAP(data => data.label)
        rows:
          MAP():
            items: data.found.desks
            converter: '[item.id, data.user.email]'
        note:
          RENDER():
            template: For {{ data.user.email }}, {{data.found.desks.0.label}}
