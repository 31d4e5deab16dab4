# Compound action: list_desks_and_post_message
# Input arguments, to enter in the editor's form:
#   user_email_addr: string, optional
steps:
  - action:
      action_name: list_desks_for_user
      input_args:
        user_email_addr: data.user_email_addr
      output_key: desks_found
  - action:
      action_name: post_message
      input_args:
        to: data.desks_found.boss_email
        count: data.desks_found.found.labels.$LENGTH()
        dropped: data.desks_found.found.total
      output_key: post
  - return:
      output_mapper:
        post: data.post
        found_state: data.desks_found.found.state
