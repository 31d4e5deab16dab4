"""Generates whole plugins at random, as plain data."""

from dataclasses import dataclass, field

READS = ("get_user", "find_room", "list_tickets", "search_assets", "check_budget")
WRITES = ("create_ticket", "post_message", "reserve_seat")
SLOTS = ("topic", "count", "person", "day", "note")
KEYS = ("user", "room", "tickets", "found", "result", "id", "item", "x-out", "rows", "owner", "value")

CALLEE = "get_summary"

_RAW_READS = (".id", ".name", ".owner.name", ".owner", '["x-y"]', ".rows", ".rows.$LENGTH()", "", ".absent")
# Each output mapper, with what may be read of its value and where its list is.
_OUTPUTS = (
    *[(None, _RAW_READS, ".rows")] * 6,
    ("response", _RAW_READS, ".rows"),
    ("response.owner", (".id", ".name", "", ".status"), None),
    (
        {"ref": "response.id", "who": {"name": "response.owner.name"}, "rows": "response.rows"},
        (".ref", ".who.name", ".who", ".id", ""),
        ".rows",
    ),
    (
        {
            "MAP()": {
                "items": "response.rows",
                "converter": {"id": "item.id", "name": "item.name.$UPPERCASE()"},
            }
        },
        ("", ".$LENGTH()"),
        "",
    ),
    (
        {
            "CONDITIONAL()": {
                "condition": "response.ok",
                "on_pass": {"id": "response.id"},
                "on_fail": {"id": '"none"'},
            }
        },
        (".id", "", ".name"),
        None,
    ),
    (
        {
            "label": {"RENDER()": {"template": "{{n}} ({{response.id}})", "args": {"n": "response.name"}}},
            "size": "response.rows.$LENGTH() + 1",
        },
        (".label", ".size"),
        None,
    ),
    ({"id": "response.id", "display_instructions_for_model": '"Be brief."'}, (".id",), None),
    (
        {"it": "response", "system_instructions": '"Show only the name and status. Be brief."'},
        (".it.id",),
        None,
    ),
    (
        {
            "text": {
                "RENDER()": {"template": "{{#rows}}{{name}} {{/rows}}", "args": {"rows": "response.rows"}}
            }
        },
        (".text",),
        None,
    ),
    ("response.rows[0]", (".id", ""), None),
    ({"first": "response.rows[0].name", "id": "response.id"}, (".id", ".first"), None),
    (
        {"name": "response.name", "system_instructions": '"Show only the name and status."'},
        (".name",),
        None,
    ),
    (
        {"rows": "response.rows", "system_instructions": '"Show only the name of each row."'},
        (".rows.$LENGTH()",),
        ".rows",
    ),
)
# What the compound action returns, with what its callers may read.
_RETURNS = (
    (
        {"found": "data.found", "system_instructions": '"Show only the name and status."'},
        (".found.id", ".found.owner.name", ".found.name", ".found"),
    ),
    ({"found": "data.found", "#keep": "found.name"}, (".found.id", ".found.owner", ".found.rows.$LENGTH()")),
    ({"text": "$STRINGIFY_JSON(data.found.owner)", "id": "data.found.id"}, (".text", ".id")),
)
_DESCRIPTIONS = (
    ("string", "What it is about."),
    ("string", "A short label. Must be at most 40 characters. If it is longer, ask again."),
    ("integer", "How many seats. Must be between 1 and 12."),
    ("string", "The day it is needed. Must be in YYYY-MM-DD format and cannot be in the past."),
)


def _is_plain(output_mapper):
    """Of the mappers above: it cannot fail, and has no instruction that picks fields."""
    return not any(mark in str(output_mapper) for mark in ("rows[0]", "$LENGTH", "MAP()", "Show only"))


def reply_of(action, variant="", has_rows=True, ok=True):
    """With `has_rows` None, the list is null."""
    tag = f"{action}{variant}"
    rows = [
        {"id": f"{tag}-row{n}", "name": f"row {n}", "secret": f"{tag}-secret"}
        for n in range(2 * bool(has_rows))
    ]
    owner = {"id": f"{tag}-owner", "name": f"owner of {tag}"}
    return {
        "id": f"{tag}-id",
        "name": f"name of {tag}",
        "status": "open",
        "ok": ok,
        "x-y": tag,
        "owner": owner,
        "rows": None if has_rows is None else rows,
    }


@dataclass
class Plugin:
    process: dict
    samples: dict
    callee: dict | None  # the compound action, if the process calls it
    other_caller: dict | None
    promised: str | None  # the action whose owner the description says that the user is told


def generate(random, plain_only=False, size=6):
    return _Generator(random, plain_only).plugin(size)


@dataclass
class _Known:
    slots: list = field(default_factory=list)
    outputs: dict = field(default_factory=dict)  # each key's readable suffixes, and its list's
    filled: list = field(default_factory=list)  # lists that a decision has shown to have rows

    def copy(self):
        return _Known(list(self.slots), dict(self.outputs), list(self.filled))


def _at(key):
    return f"data.{key}" if key.isidentifier() else f'data["{key}"]'


class _Generator:
    def __init__(self, random, plain_only):
        self.random = random
        self.plain_only = plain_only
        self.outputs = [each for each in _OUTPUTS if _is_plain(each[0]) or not plain_only]
        self.slots = {}
        self.keys = []
        self.returned, self.readable = random.choice(_RETURNS)

    def chance(self, share):
        return self.random.random() < share

    def plugin(self, size):
        activities = self.blocks(_Known(), self.random.randint(2, size), depth=0)
        process = {"name": "generated", "slots": list(self.slots.values()), "activities": activities}
        if self.chance(0.3):
            process["slots"] = {slot.pop("name"): slot for slot in process["slots"]}
        samples = {
            action: reply_of(action, has_rows=None if self.chance(0.1) else True)
            for action in READS + WRITES
            if self.chance(0.6)
        }
        promised = self.promise(process)
        if CALLEE not in str(process):
            return Plugin(process, samples, None, None, promised)
        return Plugin(process, samples, self.callee(), self.other_caller(), promised)

    def promise(self, process):
        bodies = [block.get("action_activity", {}) for block in process["activities"]]
        raw = [
            each["action_name"] for each in bodies if each and not {"output_mapper", "#keep"} & each.keys()
        ]
        # A `keep` on another call of the action may rightly hide the owner.
        raw = [
            name
            for name in raw
            if not any(each.get("action_name") == name and "#keep" in each for each in bodies)
        ]
        if not (action := self.chance(0.3) and next((each for each in raw if each in READS[1:]), None)):
            return None
        process["description"] = f"Tells the user who looks after the {action.partition('_')[2]}."
        return action

    def callee(self):
        mapper = dict(self.returned)
        ending = {"output_mapper": mapper} | ({"#keep": mapper.pop("#keep")} if "#keep" in mapper else {})
        step = {"action_name": "find_room", "input_args": {"near": "data.a"}, "output_key": "found"}
        return {"steps": [{"action": step}, {"return": ending}]}

    def other_caller(self):
        reads = {"a": f"data.summary{self.random.choice(self.readable)}"}
        steps = [
            {"action_name": CALLEE, "output_key": "summary"},
            {"action_name": "post_message", "input_mapper": reads, "confirmation_policy": True},
        ]
        return {"slots": [], "activities": [{"action_activity": each} for each in steps]}

    def blocks(self, known, count, depth):
        blocks = []
        for _ in range(count):
            if known.outputs and depth < 2 and self.chance(0.18):
                blocks.append(self.decision(known, depth))
            elif known.outputs and self.chance(0.12):
                blocks.append({"content_activity": {"text": f"Done: {self.tag(known)}."}})
            else:
                blocks.append(self.activity(known))
        return blocks + [{"exit": {}}] * (depth > 0 and self.chance(0.15))

    def decision(self, known, depth):
        lists = [_at(key) + rows for key, (_, rows) in known.outputs.items() if rows is not None]
        inside, otherwise = known.copy(), known.copy()
        if lists and self.chance(0.7):
            inside.filled.append(self.random.choice(lists))
            condition = f"{inside.filled[-1]}.$LENGTH() > 0"
        else:
            condition = f"{self.path(known)} != NULL"
        body = {
            "cases": [
                {
                    "condition": condition,
                    "activities": self.blocks(inside, self.random.randint(1, 3), depth + 1),
                }
            ]
        }
        if self.chance(0.15):
            value = self.path(known)
            body["cases"][0]["condition"] = f'{value} == "open"' if not inside.filled else condition
            other = f'{value} {self.random.choice(["==", "!="])} "shut"'
            body["cases"].append(
                {"condition": other, "activities": [{"action_activity": {"action_name": READS[0]}}]}
            )
        if self.chance(0.15):
            body["required_slots"] = [self.slot(known)]
        if self.chance(0.6):
            body["default"] = {"activities": self.blocks(otherwise, self.random.randint(0, 3), depth + 1)}
        for key in sorted({*inside.outputs, *otherwise.outputs}):
            if known.outputs.get(key) is not inside.outputs.get(key) or known.outputs.get(
                key
            ) is not otherwise.outputs.get(key):
                known.outputs[key] = (("",), None)
        return {"decision_policy": body}

    def activity(self, known):
        random = self.random
        body = {"action_name": random.choice(READS + WRITES)}
        if self.chance(0.3):
            body["required_slots"] = [self.slot(known)]
        if self.chance(0.9):
            body["input_mapper"] = {
                name: self.mapper(known) for name in random.sample("abcd", random.randint(1, 3))
            }
        mapper, reads, rows = random.choice(self.outputs)
        if self.chance(0.08) and not self.plain_only:
            body["action_name"], mapper, reads, rows = CALLEE, None, self.readable, None
        if self.chance(0.04):
            body["wait_execution"] = False
        elif mapper:
            body["output_mapper"] = mapper
        if self.chance(0.12):
            body["confirmation_policy"] = True
        if self.chance(0.9):
            fresh = [key for key in KEYS if key not in self.keys] or [f"out{len(self.keys)}"]
            body["output_key"] = key = random.choice(self.keys if self.keys and self.chance(0.08) else fresh)
            self.keys.append(key)
            known.outputs.pop(key, None)
            known.filled[:] = [each for each in known.filled if not each.startswith(_at(key))]
            if reads and body.get("wait_execution", True):
                known.outputs[key] = (reads, rows)
        if "output_mapper" not in body and body["action_name"] != CALLEE and self.chance(0.1):
            body["#keep"] = random.choice(("id", "status, owner.name", "rows[].name, id", "rows[0].name"))
        return {"action_activity": body}

    def slot(self, known):
        name = self.random.choice(SLOTS)
        if name not in self.slots:
            data_type, description = self.random.choice(_DESCRIPTIONS)
            self.slots[name] = slot = {"name": name, "description": description, "data_type": data_type}
            if known.outputs and self.chance(0.2):
                slot["fallback"] = self.path(known)
            elif known.outputs and self.chance(0.15):
                slot["resolver"] = {"strategy_mapping": {"near": self.path(known)}}
        known.slots.append(name)
        return name

    def path(self, known):
        if known.filled and self.chance(0.4):
            return f"{self.random.choice(known.filled)}[0].id"
        if known.outputs and self.chance(0.75):
            key = self.random.choice(list(known.outputs))
            return _at(key) + self.random.choice(known.outputs[key][0])
        return self.random.choice(
            [*map(_at, known.slots), "meta_info.user.email_addr", '"data.user.id"', "7"]
        )

    def tag(self, known):
        key = self.random.choice(list(known.outputs))
        suffixes = [each for each in known.outputs[key][0] if each.endswith(("id", "name", "ref", "label"))]
        return (
            "{{data." + key + self.random.choice(suffixes) + "}}"
            if suffixes
            else "{{meta_info.user.email_addr}}"
        )

    def mapper(self, known):
        lists = [_at(key) + rows for key, (_, rows) in known.outputs.items() if rows is not None]
        one, other = self.path(known), self.path(known)
        forms = [one] * 8 + [
            f"[{one}, {other}]",
            f"IF {one} == NULL THEN {other} ELSE {one}",
            {"inner": [one, other]},
        ]
        forms.append({"EVAL()": {"expression": f"[mapped, {one}]", "args": {"mapped": other}}})
        if known.outputs:
            forms.append({"RENDER()": {"template": f"About {self.tag(known)}"}})
        if lists:
            rows = self.random.choice(lists)
            forms += [f"{rows}.$MAP(data => data.id)", f"{rows}.$MAP(row => [row.id, {one}])"]
            forms += [f"IF {rows}.$LENGTH() > 0 THEN {rows}[0].name ELSE {one}"]
            forms += [
                f"{rows}.$FILTER(row => row.name != {one})[0].id",
                f"{rows}.$ANY(row => row.id == {one})",
                f"{rows}[0].id",
            ]
            forms += [{"MAP()": {"items": rows, "converter": {"id": "item.id", "with": one}}}]
        return self.random.choice(forms)
