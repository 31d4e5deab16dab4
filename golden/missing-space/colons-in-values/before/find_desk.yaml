- action:
    action_name: open_page
    input_args:
      url: '"https://help.example.com/a:b"'
      query: '"status:open"'
      rows: data.rows[0:3]
    output_key: page
