slots:
  - name: seats
    description: How many licences to order.  # from the contract
    data_type: integer
    validation_policy:
      rule: value >= 2 AND value <= 40
      error_message: The number of seats must be from 2 to 40.
  - name: needed_by
    description: >
      The day it is needed. Use YYYY-MM-DD. Today to 30 days from now.
    data_type: string
    validation_policy:
      rule: >-
        value.$MATCH("^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])$", TRUE).$LENGTH() > 0
        AND $PARSE_TIME(value) >= $PARSE_TIME($FORMAT_TIME($TIME() - 12 * 3600, "%Y-%m-%d"))
        AND $PARSE_TIME(value) <= $PARSE_TIME($FORMAT_TIME($TIME() + 30 * 86400 + 14 * 3600, "%Y-%m-%d"))
      error_message: The “needed by” date must be written as YYYY-MM-DD, and between today and 30 days from now.
  - name: size
    description: "The shirt size. One of: small, medium, large."
    data_type: string
    validation_policy:
      rule: value.$LOWERCASE() IN ["small", "medium", "large"]
      error_message: The size must be small, medium or large.
  - name: order_number
    description: The purchase order. Must start with PO- followed by 6 digits.
    data_type: string
    validation_policy:
      rule: value.$MATCH("^PO-[0-9]{6}$", TRUE).$LENGTH() > 0
      error_message: The order number must be PO- followed by 6 digits.
  - name: reviewers
    description: Who reviews it.
    data_type: list[User]
    validation_policy:
      rule: value.$LENGTH() <= 3
      error_message: The list of reviewers must have at most 3 entries.
