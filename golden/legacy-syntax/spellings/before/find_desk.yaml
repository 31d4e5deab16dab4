# Books a desk and says so.
steps:
  - action:
      action_name: book_desk
      input_mapper:  # as the old docs had it
        note: Booked through the assistant
        label:
          RENDER:
            template: "Desk {{label}}"
            args: {label: data.label}
      output_key: booking
  - return:
      output_mapper:
        id: data.booking.id
        owner: requestor.email_addr
