name: parkingPermit
description: Gets the user a parking permit, and tells them its code and the day that it expires.
slots:
  plate: {description: The car's number plate., type: string}
  months: {description: For how many months., type: integer}
activities:
- action:
    action_name: arrangePermit
    required_slots: [plate, months]
    input_mapper: {email: meta_info.user.email_addr, plate: data.plate, months: data.months}
    confirmation_policy: true
    output_key: permit
