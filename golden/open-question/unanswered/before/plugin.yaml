activities:
  - action_activity:
      action_name: order_badge
      confirmation_policy: TODO
  - action_activity:
      action_name: post_message
      confirmation_policy:
