steps:
  - action:
      progress_updates:
        on_complete: ON_COMPLETE_MESSAGE
        on_pending: "ON_PENDING_MESSAGE"
      action_name: get_user
      output_key: user
  - for:
      each: site
      in: data.user.sites
      output_key: all
      steps:
        action:
          action_name: list_desks
          output_key: desks
          progress_updates:
            on_pending: Looking at {{site}}  # ours
            on_complete: ON_COMPLETE_MESSAGE
