output_mapper:
  link: response.url
  system_instructions: |
    Show these fields:
    - title
    - status
