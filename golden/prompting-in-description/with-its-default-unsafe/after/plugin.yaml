- name: urgency
  description: How urgent it is.
  data_type: string
  inference_policy: always_infer
  fallback: '"normal"'
