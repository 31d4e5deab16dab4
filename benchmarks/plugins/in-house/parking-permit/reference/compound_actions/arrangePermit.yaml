steps:
- action: {action_name: getBadgeHolder, input_args: {email: data.email}, output_key: badge}
- action: {action_name: searchVehicles, input_args: {plate: data.plate.$UPPERCASE()}, output_key: known}
- switch:
    cases:
    - condition: data.known.items.$LENGTH() == 0
      steps:
      - action: {action_name: registerVehicle, input_args: {plate: data.plate, owner: data.badge.holder.id}, output_key: vehicle}
    default:
      steps:
      - action: {action_name: getVehicle, input_args: {id: "data.known.items[0].id"}, output_key: vehicle}
- action: {action_name: issuePermit, input_args: {vehicle: data.vehicle.id, site: data.badge.holder.site.code, months: data.months}, output_key: permit}
- return: {output_mapper: {code: data.permit.code, expires: data.permit.expires}}
