output_mapper:
  title: data.title
  status: data.status
