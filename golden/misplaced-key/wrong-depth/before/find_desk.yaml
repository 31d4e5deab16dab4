steps:
  - try_catch:
      try:
        steps:
          - action:
              action_name: book_desk
            output_key: booking
      catch:
        steps:
          - return: {output_mapper: {booked: 'FALSE'}}
      on_status_code: [E409]
