- name: urgency
  description: How urgent it is. Never ask the user; default to "normal".
  data_type: string
