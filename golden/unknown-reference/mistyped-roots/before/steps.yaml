steps:
  - for:
      each: row
      in: data.rows
      output_key: found
      steps:
        - action:
            action_name: get_desk
            input_args:
              id: rwo.id
              site: dta.site
              who: meta_info.usr.email_addr
              right: row.id
  - return: {output_mapper: {last: row.id}}
