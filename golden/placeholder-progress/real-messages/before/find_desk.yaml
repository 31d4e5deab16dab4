action:
  action_name: get_user
  input_args: {note: '"ON_PENDING_MESSAGE"'}
  output_key: user
  progress_updates:
    on_pending: Looking you up
    on_complete: Found you
