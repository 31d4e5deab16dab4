slots:
  - name: seats
    description: How many licences to order. Must be between 2 and 40.  # from the contract
    data_type: integer
  - name: needed_by
    description: >
      The day it is needed. Use YYYY-MM-DD. It cannot be in the past, and must be within the next
      30 days. If the user gives a past date, reject it and ask again.
    data_type: string
  - name: size
    description: "The shirt size. Must be one of: small, medium, large."
    data_type: string
  - name: order_number
    description: The purchase order. Must start with PO- followed by 6 digits.
    data_type: string
  - name: reviewers
    description: Who reviews it. At most 3 reviewers.
    data_type: list[User]
