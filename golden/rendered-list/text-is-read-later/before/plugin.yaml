activities:
  - action_activity:
      action_name: list_desks
      output_mapper:
        text:
          RENDER():
            template: "{{#response.desks}}{{label}} {{/response.desks}}"
      output_key: found
  - content_activity:
      text: "{{data.found.text}}"
