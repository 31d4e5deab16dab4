slots:
  - {name: receipt, data_type: File}
activities:
  - action_activity:
      action_name: read_receipt
      required_slots: [receipt]
      input_mapper:
        file: data.receipt
      output_key: text
  - action_activity:
      action_name: create_claim
      input_mapper:
        total: data.text.total
      output_key: claim
