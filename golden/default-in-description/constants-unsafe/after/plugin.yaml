- {name: copies, data_type: integer, description: How many copies to print., fallback: '1'}
- {name: colour, data_type: boolean, description: Whether to print in colour., fallback: 'FALSE'}
- name: paper
  description: The paper size.
  data_type: string
  fallback: '"A4"'
