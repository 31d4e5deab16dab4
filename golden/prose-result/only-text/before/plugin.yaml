steps:
  - action:
      action_name: list_desks
      output_key: found
  - action:
      action_name: mw.generate_text_action
      input_args: {user_input: $STRINGIFY_JSON(data.found)}
      output_key: summary
  - return:
      output_mapper:
        text: data.summary.generated_output
