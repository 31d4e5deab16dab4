steps:
  - action: {action_name: list_desks, output_key: found}
  - switch:
      cases:
        - condition: data.found.total > 0
          steps:
            - return:
                output_mapper: {desks: data.found.desks}
      default:
        steps:
          - action: {action_name: log_miss, output_key: logged}
