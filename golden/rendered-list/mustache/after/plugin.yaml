activities:
  - action_activity:
      action_name: list_desks
      output_mapper:
        text:
          total: response.total
          desks:
            MAP():
              items: IF response.desks == NULL THEN [] ELSE response.desks
              converter:
                label: item.label
                floor: item.floor
                equipment: item.equipment
          desks_wording: '"<label> is on floor <floor>"'
          if_no_desks: '"Try another day."'
          wording: '"Desks (<total>)"'
      output_key: found
