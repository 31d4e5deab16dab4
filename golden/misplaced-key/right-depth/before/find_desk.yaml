steps:
  - try_catch:
      try:
        steps:
          - action:
              action_name: book_desk
              input_args: {output_key: data.key}
              output_key: booking
      catch:
        on_status_code: [E409]
        steps:
          - return: {output_mapper: {booked: 'FALSE'}}
