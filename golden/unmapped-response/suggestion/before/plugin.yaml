activities:
  - action_activity:
      action_name: get_ticket
      output_key: ticket
