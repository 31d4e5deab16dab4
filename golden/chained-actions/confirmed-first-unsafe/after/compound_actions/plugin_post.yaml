# Compound action: plugin_post
# Input arguments: none
steps:
  - action:
      action_name: create_ticket
      input_args:
        title: '"Broken"'
      output_key: ticket
  - action:
      action_name: post_message
      input_args:
        link: data.ticket.url
      output_key: post
  - return:
      output_mapper:
        post: data.post
        ticket: data.ticket
