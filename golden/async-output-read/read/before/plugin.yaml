activities:
  - action_activity:
      action_name: order_badge
      output_key: badge
      wait_execution: false
  - content_activity:
      text: "Your badge is {{data.badge.id}}."
