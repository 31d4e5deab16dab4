activities:
  - action_activity:
      action_name: get_request
      output_mapper:
        approver_name: response.approver.name
        status: response.status
