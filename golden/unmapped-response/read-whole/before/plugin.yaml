activities:
  # refactor: keep number
  - action_activity:
      action_name: get_ticket
      output_key: ticket
  - action_activity:
      action_name: post_message
      required_slots: [channel]
      input_mapper:
        body: data.ticket
      output_mapper:
        ok: response.ok
