name: book_a_desk
description: Books a free desk in the user's own office, and tells the user the booking's number and the desk's label.
slots:
  - name: day
    description: The day to book, as YYYY-MM-DD.
    data_type: string
  - name: hours
    description: How many hours the desk is needed. Must be between 1 and 10.
    data_type: integer
activities:
  - action_activity:
      action_name: get_employee
      required_slots: [day, hours]
      input_mapper:
        email: meta_info.user.email_addr
      output_key: employee
  - action_activity:
      action_name: list_free_desks
      input_mapper:
        office: data.employee.office.id
        day: data.day
      output_key: free
  - decision_policy:
      cases:
        - condition: data.free.total == 0
          activities:
            - content_activity:
                text: No desk is free on {{data.day}}.
            - exit: {}
  - action_activity:
      action_name: create_booking
      input_mapper:
        desk: data.free.desks[0].id
        person: data.employee.id
        day: data.day
        hours: data.hours
      output_key: booking
      confirmation_policy: true
