steps:
  - action: {action_name: get_ticket, output_key: ticket}
  - action:
      action_name: search
      input_args:
        since: 2031-03-09
        model: small-4b
        id: ticket id
        days: 30-1
