activities:
  - action_activity:
      action_name: get_user
      input_mapper:
        email: meta_info.user.email_addr
      output_mapper: response.manager
      output_key: boss
  - action_activity:
      action_name: list_desks
      input_mapper:
        near: data.boss.id
      output_mapper:
        labels:
          MAP():
            items: response.desks
            converter: item.label
        state:
          CONDITIONAL():
            condition: response.total > 0
            on_pass: '"some"'
            on_fail: '"none"'
      output_key: found
  - action_activity:
      action_name: post_message
      input_mapper:
        to: data.boss.email
        count: data.found.labels.$LENGTH()
        dropped: data.found.total
      output_key: post
  - content_activity:
      text: "Desks: {{data.found.state}}."
