steps:
  - for:
      each: site
      index: position
      in: data.sites
      output_key: all
      steps:
        - action:
            action_name: list_desks
            input_args: {site: site.id, rank: position, floor: data.floor}
            output_key: desks
  - try_catch:
      try:
        steps:
          - action: {action_name: book_desk, output_key: booking}
      catch:
        steps:
          - return: {output_mapper: {problem: error_data.booking}}
  - return:
      output_mapper: {all: data.all, note: data.booking.not_in_the_sample}
