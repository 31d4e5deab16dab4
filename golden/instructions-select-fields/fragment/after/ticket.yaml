output_mapper:
  link: response.url
  title: response.title
  status: response.status
