"""A small plugin with the manual's example as its test."""

import re

from .goldens import PROJECT

TESTS = re.search(r"```yaml\n(.*?)```", (PROJECT / "docs/testing.md").read_text(encoding="utf-8"), re.DOTALL)[
    1
]
BADGE = """\
slots:
  - name: badge
    description: The badge's number.
    data_type: string
    validation_policy: {rule: value.$STARTS_WITH("B-"), error_message: It starts with B.}
activities:
  - action_activity:
      action_name: get_badge
      required_slots: [badge]
      input_mapper: {id: data.badge}
      output_mapper: {badge: response.badge}
      output_key: found
  - decision_policy:
      cases:
        - condition: data.found.badge.years < 3
          activities:
            - exit: {}
  - action_activity:
      action_name: order_badge
      input_mapper:
        site: data.found.badge.site
      output_mapper: {number: response.number}
      output_key: order
      confirmation_policy: true
"""


def badge_workspace(workspace):
    workspace.write("badge.yaml", BADGE)
    workspace.write("badge.test.yaml", TESTS)
    workspace.write("samples/get_badge.json", {"badge": {"years": 1, "site": "North"}, "log": "word " * 150})
    workspace.write("samples/order_badge.json", {"number": "ORD-42", "cost": 91000, "ok": True})
    return workspace
