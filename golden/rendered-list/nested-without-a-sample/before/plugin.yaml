output_mapper:
  people:
    RENDER():
      template: "{{#teams}}{{#members}}{{email}} ({{team_name}}){{/members}}{{/teams}}"
      args:
        teams: response.teams
