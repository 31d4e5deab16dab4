activities:
  - action_activity:
      action_name: order_badge
      output_key: badge
      wait_execution: false
  - action_activity:
      action_name: get_user
      output_key: user
  - content_activity:
      text: "Ordered for {{data.user.email}}."
