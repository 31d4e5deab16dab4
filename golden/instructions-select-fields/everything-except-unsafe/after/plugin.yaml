activities:
  - action_activity:
      action_name: get_ticket
      output_mapper:
        id: response.id
        number: response.number
        status: response.status
        url: response.url
        title: response.title
        due_date: response.due_date
        created_at: response.created_at
