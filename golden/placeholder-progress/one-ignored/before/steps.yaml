steps:
  - action:
      action_name: get_user
      progress_updates:
        on_pending: ON_PENDING_MESSAGE
        on_complete: ON_COMPLETE_MESSAGE  # refactor: ignore[placeholder-progress]
