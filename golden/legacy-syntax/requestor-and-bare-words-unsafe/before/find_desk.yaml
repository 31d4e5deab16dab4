- action:
    action_name: list_desks
    input_args:
      email: requestor.email_addr
      nickname: requestor.nickname
      state: available
    output_key: desks
- return:
    output_mapper:
      total: desks.total
