activities:
  - action_activity:
      action_name: who_am_i
      output_key: user
  - action_activity:
      action_name: create_ticket
      input_mapper:
        caller: data.user.id
      output_key: ticket
