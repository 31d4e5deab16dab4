- name: leave_type
  description: The kind of leave. Must be vacation, sick leave or parental leave.
  data_type: string
  validation_policy: {rule: 'value IN ["vacation", "sick", "parental"]', error_message: Choose a kind of leave.}
- name: days
  description: Number of days off.
  data_type: integer
  validation_policy:
    rule: value > 0 AND value <= 20
    error_message: Ask for a day or more. The number of days must be at most 20.
