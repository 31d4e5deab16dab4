steps:
  - action: {action_name: get_time, output_key: now}
  - return: {output_mapper: {now: data.now.iso}}
