# Input arguments:
#   site: string, required
steps:
  - action:
      action_name: list_desks
      input_args:
        site: data.sight
        floor: data.booking.floor
      output_key: desks
  - script:
      input_args: {desks: data.desks}
      code: '{"first": desks[0]}'
      output_key: picked
  - action:
      action_name: book_desk
      input_args: {desk: data.picked.frist}
      output_key: booking
  - return:
      output_mapper: {id: data.booking.id}
