# Compound action: rooms_list
# Input arguments, to enter in the editor's form:
#   seats: integer, required
steps:
  - action:
      action_name: get_user
      output_key: user
  - action:
      action_name: list_rooms
      input_args:
        site: data.user.site
        seats: data.seats
      output_key: rooms
  - return:
      output_mapper:
        rooms: data.rooms
        name: data.user.name
