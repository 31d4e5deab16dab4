steps:
  - action:
      action_name: search_tickets
      input_args:
        requester: meta_info.user.email_addr
      output_key: found
      progress_updates:
        on_pending: ON_PENDING_MESSAGE
        on_complete: ON_COMPLETE_MESSAGE
  - return:
      output_mapper:
        open_tickets:
          RENDER():
            template: |
              {{#tickets}}
              - {{key}}: {{title}} ({{status}})
              {{/tickets}}
            args:
              tickets: data.found.tickets
