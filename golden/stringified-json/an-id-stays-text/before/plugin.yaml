- action_activity:
    action_name: get_article
    output_mapper:
      result:
        id: $STRINGIFY_JSON(response.id)
