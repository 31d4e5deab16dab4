activities:
  - action_activity:
      action_name: get_ticket
      output_mapper:
        result:
          title: response.title
  - action_activity:
      action_name: list_rooms
      required_slots: [day]
      output_mapper:
        results: response.rooms
