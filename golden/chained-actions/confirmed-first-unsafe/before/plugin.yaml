activities:
  - action_activity:
      action_name: create_ticket
      input_mapper:
        title: '"Broken"'
      output_key: ticket
      confirmation_policy: true
  - action_activity:
      action_name: post_message
      input_mapper:
        link: data.ticket.url
      output_key: post
