slots:
  - {name: site, description: Which office., data_type: string}
activities:
  - action_activity:
      action_name: find_desk
      input_mapper:
        site: data.site
      output_key: desk
  - content_activity:
      text: "{{data.desk.label}}"
