activities:
  - action_activity: {action_name: get_user, output_key: user}
  - action_activity: {action_name: search_articles, input_mapper: {site: data.user.site}, output_key: found}
