name: lost_key_card
description: Lists the user's key cards by label, blocks the one that they choose, and says when the new one can be collected.
slots:
- name: label
  description: The label of the card that was lost, from the list.
  data_type: string
activities:
- action_activity:
    action_name: query_people
    input_mapper: {mail: meta_info.user.email_addr}
    output_mapper: {id: "IF response.rows.$LENGTH() == 0 THEN NULL ELSE response.rows[0].id"}
    output_key: person
- decision_policy:
    cases:
    - condition: data.person.id == NULL
      activities:
      - content_activity: {text: The access system does not know you.}
      - exit: {}
- action_activity:
    action_name: list_cards
    input_mapper: {person: data.person.id}
    output_mapper: {MAP(): {items: response, converter: {label: item.label, serial: item.serial}}}
    output_key: cards
- action_activity:
    action_name: replace_card
    required_slots: [label]
    confirmation_policy: true
    input_mapper: {person: data.person.id, card: "data.cards.$FILTER(c => c.label == data.label)[0].serial"}
    output_key: order
