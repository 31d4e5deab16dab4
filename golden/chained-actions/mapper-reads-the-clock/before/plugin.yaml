activities:
  - action_activity:
      action_name: get_user
      output_mapper:
        id: response.id
        seen: $TIME()
      output_key: user
  - action_activity:
      action_name: create_ticket
      input_mapper:
        caller: data.user.id
        at: data.user.seen
      output_key: ticket
