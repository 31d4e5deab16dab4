activities:
  - action_activity:
      action_name: list_desks
      output_mapper:
        total: response.total
        desks: response.desks
        system_instructions: For each desk, list the label and floor in a table.
      output_key: found
