activities:
  - action_activity:
      action_name: get_user
      input_mapper:
        email: meta_info.user.email_addr
      output_key: user
  - action_activity:
      action_name: create_ticket
      input_mapper:
        caller: data.user.id
      output_mapper:
        result:
          id: response.id
          friendly_id: response.number
        display_instructions_for_model: '"Be brief."'
      output_key: ticket
  - content_activity:
      text: "Opened {{data.ticket.result.friendly_id}}."
