activities:
  - action_activity:
      action_name: plugin_get_2
      required_slots: [user]
      input_mapper:
        input_user_id: data.user.id
      output_key: plugin_get_2
      wait_execution: true
  - content_activity:
      text: "{{data.plugin_get_2.user_id_name}} in {{data.plugin_get_2.result_name}}"
