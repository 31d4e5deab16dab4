output_mapper:
  rooms: $STRINGIFY_JSON(response.rooms)
