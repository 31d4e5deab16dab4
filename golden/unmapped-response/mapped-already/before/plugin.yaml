activities:
  - action_activity:
      action_name: get_ticket
      output_mapper:
        number: response.number
      output_key: ticket
