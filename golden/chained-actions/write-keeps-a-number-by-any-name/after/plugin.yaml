- action_activity:
    action_name: create_ticket_and_post_message
    output_key: outcome
    wait_execution: true
