slots:
  - {name: size, data_type: string, resolver: {options: [{display_value: Small, value: 1}]}}
  - {name: guests, data_type: "list[User]"}
  - {name: desk, data_type: u_Desk}
  - {name: note, data_type: string, fallback: "NULL"}
activities:
  - action_activity:
      action_name: get_office
      required_slots: [size, guests, desk, note]
      input_mapper:
        size: data.size.value
        who: data.guests
        desk: data.desk
        note: data.note
      output_key: office
  - action_activity:
      action_name: get_weather
      input_mapper:
        office: data.office.id
      output_key: sky
