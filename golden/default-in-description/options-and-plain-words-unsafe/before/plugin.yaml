- name: size
  description: The size of the shirt. Defaults to medium.
  resolver:
    options: [{display_value: small, value: S}, {display_value: medium, value: M}]
- name: approver
  description: Who approves it. Defaults to manager.
  data_type: string
