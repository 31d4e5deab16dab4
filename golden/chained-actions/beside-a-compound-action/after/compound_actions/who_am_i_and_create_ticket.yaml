# Compound action: who_am_i_and_create_ticket
# Input arguments: none
steps:
  - action:
      action_name: who_am_i
      output_key: user
  - action:
      action_name: create_ticket
      input_args:
        caller: data.user.id
      output_key: ticket
  - return:
      output_mapper:
        ticket: data.ticket
