steps:
- action: {action_name: block_card, input_args: {card: data.card}, output_key: blocked}
- action: {action_name: order_card, input_args: {person: data.person, replaces: data.blocked.serial}, output_key: order}
- return: {output_mapper: {ready_on: data.order.ready_on}}
