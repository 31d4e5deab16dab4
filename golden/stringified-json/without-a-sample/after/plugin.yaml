output_mapper:
  rooms: response.rooms
