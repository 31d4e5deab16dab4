name: parkingPermit
description: Gets the user a parking permit, and tells them its code and the day that it expires.
slots:
  plate: {description: The car's number plate., type: string}
  months: {description: For how many months., type: integer}
activities:
- action: {action_name: getBadgeHolder, input_mapper: {email: meta_info.user.email_addr}, output_mapper: response.holder, output_key: holder}
- action: {action_name: searchVehicles, required_slots: [plate], input_mapper: {plate: data.plate.$UPPERCASE()}, output_key: known}
- decision_policy:
    required_slots: [months]
    cases:
    - condition: data.known.items.$LENGTH() == 0
      activities:
      - action: {action_name: registerVehicle, input_mapper: {plate: data.plate, owner: data.holder.id}, output_key: vehicle}
    default:
      activities:
      - action: {action_name: getVehicle, input_mapper: {id: "data.known.items[0].id"}, output_key: vehicle}
- action:
    action_name: issuePermit
    input_mapper: {vehicle: data.vehicle.id, site: data.holder.site.code, months: data.months}
    confirmation_policy: true
    output_key: permit
