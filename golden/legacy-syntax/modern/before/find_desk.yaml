steps:
  - action:
      action_name: post_message
      input_args:
        one: '"requestor.email_addr is only text here"'
        two: "'quoted twice'"
        three: '''quoted three times'''
        names: data.people.$MAP(requestor => requestor.full_name)
      output_key: posted
