activities:
  - action_activity:
      action_name: list_desks
      output_mapper:
        results: response.desks
