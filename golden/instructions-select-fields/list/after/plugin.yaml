activities:
  - action_activity:
      action_name: list_desks
      output_mapper:
        total: response.total
        desks:
          MAP():
            items: response.desks
            converter:
              label: item.label
              floor: item.floor
        system_instructions: '"Format: in a table."'
      output_key: found
