slots:
  - {name: size, data_type: string, resolver: {options: [{display_value: Small, value: 1}]}}
  - {name: guests, data_type: "list[User]"}
  - {name: desk, data_type: u_Desk}
  - {name: note, data_type: string, fallback: "NULL"}
activities:
  - action_activity:
      action_name: get_weather_for_office
      required_slots: [size, guests, desk, note]
      input_mapper:
        size: data.size.value
        guests: data.guests
        desk: data.desk
        note: data.note
      output_key: found
      wait_execution: true
