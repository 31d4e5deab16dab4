- action_activity:
    action_name: get_team
    output_mapper:
      RENDER():
        template: "{{name}}: {{#members}}{{name}}, {{/members}}"
        args: {name: response.name, members: response.members}
- action_activity:
    action_name: list_desks
    output_mapper:
      RENDER():
        template: "{{#each desks}}{{label}} {{../site}} {{/each}}"
        args: {site: response.site, desks: response.desks}
