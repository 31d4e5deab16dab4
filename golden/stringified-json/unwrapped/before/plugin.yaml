activities:
  - action_activity:
      action_name: list_desks
      output_mapper:
        desks: $STRINGIFY_JSON(response.desks)
        total: $TEXT(response.total)
