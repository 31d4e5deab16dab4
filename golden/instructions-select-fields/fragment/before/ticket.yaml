output_mapper:
  system_instructions: |
    Show these fields:
    - title
    - status
