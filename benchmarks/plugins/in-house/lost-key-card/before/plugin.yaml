name: lost_key_card
description: Lists the user's key cards by label, blocks the one that they choose, and says when the new one can be collected.
slots:
- name: label
  description: The label of the card that was lost, from the list.
  data_type: string
activities:
- action_activity:
    action_name: query_people
    input_mapper:
      mail: meta_info.user.email_addr
    output_key: people
- decision_policy:
    cases:
    - condition: data.people.rows.$LENGTH() == 0
      activities:
      - content_activity: {text: The access system does not know you.}
      - exit: {}
- action_activity:
    action_name: list_cards
    input_mapper:
      person: data.people.rows[0].id
    output_key: cards
- action_activity:
    action_name: block_card
    required_slots: [label]
    confirmation_policy: true
    input_mapper:
      card: data.cards.$FILTER(c => c.label == data.label)[0].serial
    output_key: blocked
- action_activity:
    action_name: order_card
    input_mapper:
      person: data.people.rows[0].id
      replaces: data.blocked.serial
    output_key: order
