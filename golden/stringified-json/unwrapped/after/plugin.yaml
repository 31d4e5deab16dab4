activities:
  - action_activity:
      action_name: list_desks
      output_mapper:
        desks: response.desks
        total: $TEXT(response.total)
