- action_activity:
    action_name: book_room
    input_args: {id: data.room}
    confirm: true
