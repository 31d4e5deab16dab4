- action_activity:
    action_name: get_team
    output_mapper:
      name: response.name
      members:
        MAP():
          items: response.members
          converter:
            name: item.name
- action_activity:
    action_name: list_desks
    output_mapper:
      desks:
        MAP():
          items: response.desks
          converter:
            label: item.label
      site: response.site
