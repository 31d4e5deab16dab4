steps:
  - return:
      output_mapper: {closed: data.number}
  - action: {action_name: close_ticket, output_key: closed}
