activities:
  - action_activity:
      action_name: plugin_list
      output_key: plugin_list
      wait_execution: true
  - action_activity:
      action_name: post_message
      required_slots: [channel]
      input_mapper:
        text: '"data.user.id is only text"'
        labels: data.plugin_list.found.desks.$MAP(data => data.label)
        rows:
          MAP():
            items: data.plugin_list.found.desks
            converter: '[item.id, data.plugin_list.user_email]'
        note:
          RENDER():
            template: For {{ data.plugin_list.user_email }}, {{data.plugin_list.found.desks.0.label}}
