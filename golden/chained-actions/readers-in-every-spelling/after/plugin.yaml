activities:
  - action_activity:
      action_name: list_desks_for_user
      output_key: desks_found
      wait_execution: true
  - action_activity:
      action_name: post_message
      required_slots: [channel]
      input_mapper:
        text: '"data.user.id is only text"'
        labels: data.desks_found.found.desks.$MAP(data => data.label)
        rows:
          MAP():
            items: data.desks_found.found.desks
            converter: '[item.id, data.desks_found.user_email]'
        note:
          RENDER():
            template: For {{ data.desks_found.user_email }}, {{data.desks_found.found.desks.0.label}}
