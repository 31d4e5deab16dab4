activities:
  - action_activity:
      action_name: export_rows
      output_key: everything
  - content_activity:
      text: "And the count:"
  - action_activity:
      action_name: export_rows
      output_mapper:
        count: response.rows.$LENGTH()
      output_key: count
  - content_activity:
      text: "And as text:"
  - action_activity:
      action_name: export_rows
      output_mapper:
        text: $STRINGIFY_JSON(response.rows)
      output_key: text
