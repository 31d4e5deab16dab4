name: replace_laptop
description: Orders a replacement for an employee's laptop.
slots:
  - name: asset_tag
    description: The tag on the underside of the laptop. Must start with LT- followed by 6 digits.
    data_type: string
  - name: needed_by
    description: |
      The day the new laptop is needed. Must be in YYYY-MM-DD format.
      It cannot be in the past, and must be within the next 60 days.
      If the user gives a past date, reject it and ask again.
    data_type: string
activities:
  - action_activity:
      action_name: find_device
      required_slots: [asset_tag]
      input_mapper:
        tag: data.asset_tag
      output_key: device

  - action_activity:  # the same class of machine, in stock near them
      action_name: list_stock
      input_mapper:
        class: data.device.model.class
        site: meta_info.user.office
      output_key: stock

  # refactor: keep models[].name, models[].ships_in_days
  - action_activity:
      action_name: check_eligibility
      input_mapper:
        owner: data.device.owner.id
        skus: data.stock.items.$MAP(each => each.sku)
      output_key: offer

  - action_activity:
      action_name: create_order
      required_slots: [needed_by]
      input_mapper:
        sku: data.offer.recommended_sku
        replaces: data.device.id
        due: data.needed_by
      output_mapper:
        system_instructions: >
          Show only the order number, its status and when it is expected.
          Keep it friendly.
      output_key: order
      confirmation_policy: true
