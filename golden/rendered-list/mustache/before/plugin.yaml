activities:
  - action_activity:
      action_name: list_desks
      output_mapper:
        text:
          RENDER():
            template: |
              Desks ({{total}}):
              {{#desks}}
              - {{label}} is on floor {{floor}}: {{#equipment}}{{.}} {{/equipment}}
              {{/desks}}
              {{^desks}}Try another day.{{/desks}}
            args:
              desks: response.desks
              total: response.total
      output_key: found
