steps:
  - action: {action_name: get_user, output_key: user}
  - notify:
      recipient_id: data.user.id
      message: '"Your desk is ready."'
      output_key: sent
