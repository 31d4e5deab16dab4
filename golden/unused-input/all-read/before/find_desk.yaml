# Input arguments:
#   site: string, required
#   floor: integer, optional
steps:
  - action:
      action_name: list_desks
      input_args:
        query:
          RENDER():
            template: "floor {{data.floor}}"
        site: data["site"]
      output_key: desks
