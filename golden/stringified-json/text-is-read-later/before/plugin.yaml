activities:
  - action_activity:
      action_name: list_desks
      output_mapper:
        desks: response.desks.$STRINGIFY_JSON()
      output_key: found
  - action_activity:
      action_name: post_message
      required_slots: [channel]
      input_mapper:
        body: data.found.desks
