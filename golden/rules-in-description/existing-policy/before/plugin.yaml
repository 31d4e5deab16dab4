- name: leave_type
  description: The kind of leave. Must be vacation, sick leave or parental leave.
  data_type: string
  validation_policy: {rule: 'value IN ["vacation", "sick", "parental"]', error_message: Choose a kind of leave.}
- name: days
  description: Number of days off. Must be at least 1. Maximum 20.
  data_type: integer
  validation_policy:
    rule: value > 0
    error_message: Ask for a day or more.
