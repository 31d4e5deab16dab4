steps:
  - script:
      output_key: tier
      code: |
        if len(open("seats").read()) > 3:
            tier = "large"
        else:
            tier = "small"
