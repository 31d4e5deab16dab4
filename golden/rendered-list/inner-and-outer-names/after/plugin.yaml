- action_activity:
    action_name: get_team
    output_mapper:
      name: response.name
      members:
        MAP():
          items: IF response.members == NULL THEN [] ELSE response.members
          converter:
            name: item.name
- action_activity:
    action_name: list_desks
    output_mapper:
      desks:
        MAP():
          items: IF response.desks == NULL THEN [] ELSE response.desks
          converter:
            label: item.label
      site: response.site
