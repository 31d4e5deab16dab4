activities:
  # Who is asking.
  # refactor: name offer_desks
  - action_activity:
      action_name: get_user
      input_mapper:
        email: meta_info.user.email_addr
      output_key: user
  # refactor: keep total, desks[].label
  - action_activity:
      action_name: list_desks
      input_mapper:
        user: data.user.id  # not the email
      output_key: found
