activities:
  - action_activity:
      action_name: list_desks
      output_mapper:
        total: response.total
        desks:
          MAP():
            items: IF response.desks == NULL THEN [] ELSE response.desks
            converter:
              label: item.label
              floor: item.floor
        system_instructions: For each desk, list the label and floor in a table.
      output_key: found
