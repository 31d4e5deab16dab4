# Compound action: create_ticket_and_case
# Input arguments, to enter in the editor's form:
#   user_email_addr: string, optional
#   user_country_code: string, optional
steps:
  - switch:
      cases:
        - condition: data.user_country_code == "US"
          steps:
            - action:
                action_name: get_user
                input_args:
                  email: data.user_email_addr
                output_key: user
            - action:
                action_name: create_ticket
                input_args:
                  caller: data.user.id
                output_key: ticket
            - return:
                output_mapper:
                  ticket: data.ticket
      default:
        steps:
          - action:
              action_name: create_case
              output_key: ticket
          - return:
              output_mapper:
                ticket: data.ticket
