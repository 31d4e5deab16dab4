- {name: copies, data_type: integer, description: How many copies to print. Defaults to 1.}
- {name: colour, data_type: boolean, description: Whether to print in colour (default false).}
- name: paper
  description: The paper size. If the user doesn't say, use "A4".
  data_type: string
