activities:
  - action_activity:
      action_name: get_ticket
      output_mapper:
        text:
          RENDER():
            template: "{{#response.assignee}}With {{name}}{{/response.assignee}}"
