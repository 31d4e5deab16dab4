"""Writes a workspace of distinct plugins, each with something to fix."""

import json
from random import Random

_THINGS = [
    "laptop",
    "badge",
    "desk",
    "invoice",
    "ticket",
    "licence",
    "locker",
    "course",
    "parcel",
    "vehicle",
    "contract",
    "headset",
]
_ACTIVITIES_IN_150_LINES = 14


def write_corpus(root, count, activities=_ACTIVITIES_IN_150_LINES):
    (root / "samples").mkdir(parents=True, exist_ok=True)
    (root / "refactor.toml").write_text("")
    for number in range(count):
        text, action, reply = plugin(number, activities)
        folder = root / f"team_{number // 50}"
        folder.mkdir(exist_ok=True)
        (folder / f"plugin_{number}.yaml").write_text(text)
        (root / "samples" / f"{action}.json").write_text(json.dumps(reply, indent=2))


def plugin(number, activities):
    """Five slots, of which two state rules, and activities in chains. Also one action's name and sample."""
    random = Random(number)
    thing = f"{random.choice(_THINGS)}_{number}"
    slots = {
        f"{thing}_ref": ("string", f"The reference printed on item {number}."),
        f"{thing}_count": (
            "integer",
            f"How many to order for site {number}. Must be between 1 and {random.randint(5, 900)}.",
        ),
        f"{thing}_day": (
            "string",
            f"The day of visit {number}. Must be in YYYY-MM-DD format. It cannot be in the past.",
        ),
        f"{thing}_note": ("string", f"Anything else that desk {number} should know."),
        f"{thing}_urgent": ("boolean", f"Whether request {number} blocks their work."),
    }
    lines = [
        f"# Owned by team {number // 50}",
        f"name: manage_{thing}",
        f"description: Looks after item {number}.",
        "slots:",
    ]
    for name, (data_type, description) in slots.items():
        lines += [f"  - name: {name}", f"    description: {description}", f"    data_type: {data_type}"]
    lines.append("activities:")
    names, previous = list(slots), None
    for step in range(activities):
        slot, key = names[min(step // 3, 4)], f"{thing}_out_{step}"
        lines += ["  - action_activity:", f"      action_name: get_{thing}_part_{step}"]
        lines += [f"      required_slots: [{slot}]"] * (step % 3 == 0)
        lines += [
            "      input_mapper:",
            f"        asked: data.{slot}",
            "        user: meta_info.user.email_addr",
        ]
        if previous:
            lines.append(f"        parent: data.{previous}.record.id_{random.randint(1, 99)}")
            lines.append(f"        many: data.{previous}.rows.$LENGTH() > {random.randint(1, 9999)}")
        lines += [f"      output_key: {key}", ""]
        previous = key
        if step % 15 == 14:
            lines += ["  - content_activity:", f"      text: Part {step} is done."]
    rows = [{"id": f"{number}-{row}", "label": f"Row {row} of {thing}", "open": True} for row in range(8)]
    return "\n".join(lines), f"get_{thing}_part_0", {"record": {"id": thing, "status": "open"}, "rows": rows}


def write_selection(root, records):
    """An instruction that selects fields, and a sample of about 500 bytes a record."""
    (root / "samples").mkdir(parents=True)
    (root / "refactor.toml").write_text("")
    (root / "plugin.yaml").write_text(
        "activities:\n"
        "  - action_activity:\n"
        "      action_name: list_tickets\n"
        "      output_mapper:\n"
        "        system_instructions: For each ticket, show the title, status and who it is assigned to.\n"
        "      output_key: tickets\n"
    )
    tickets = [
        {
            "id": number,
            "title": f"Ticket {number}",
            "status": "open",
            "assignee": {"id": f"u{number}", "name": f"Agent {number}"},
            "history": [
                {"step": step, "remark": f"Step {step} of ticket {number} was done."} for step in range(7)
            ],
        }
        for number in range(records)
    ]
    (root / "samples" / "list_tickets.json").write_text(json.dumps({"tickets": tickets}))
