steps:
  - action:
      action_name: get_user
      progress_updates:
        on_complete: ON_COMPLETE_MESSAGE  # refactor: ignore[placeholder-progress]
