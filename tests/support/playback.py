"""Plays a process against made-up replies. It shares only the evaluator with the product, not the verifier."""

import json
import re
import zlib

from refactorer.expr.evaluator import Scope
from refactorer.expr.mappers import read_mapper, read_template
from refactorer.expr.operators import run_mapper
from refactorer.expr.values import CannotDetermine
from refactorer.source.parser import parse

from .plugins import reply_of
from .workspace import load_yaml


class _Exit(Exception):
    pass


def _run(mapper, names, read=read_mapper):
    return run_mapper(read(parse(json.dumps(mapper))[0]), Scope(names, 1_800_000_000))


class Playback:
    def __init__(self, files, name):
        self.process = load_yaml(files[name])
        self.compounds = {
            path.split("/")[-1].removesuffix(".yaml"): load_yaml(data)
            for path, data in files.items()
            if "compound_actions/" in path
        }
        slots = self.process["slots"]
        self.slots = slots if isinstance(slots, dict) else {slot["name"]: slot for slot in slots}

    def events(self, scenario):
        self.scenario, self.log, self.outputs, self.calls = scenario, [], [], 0
        self.names = {"data": {}, "meta_info": {"user": {"email_addr": "someone@example.com"}}}
        try:
            self._blocks(self.process["activities"])
        except _Exit:
            self.log.append("exit")
        except CannotDetermine:
            self.log.append("fails")
        return self.log

    def seen(self):
        """The ids, names and secrets that the model got in the last play. Each is in one place of one reply."""
        text = json.dumps([output for _, output in self.outputs])
        return set(re.findall(r"(?:owner of |name of )\w+[0-9]|\w+[0-9]-\w+", text))

    def _blocks(self, blocks):
        for block in blocks:
            ((kind, body),) = block.items()
            for name in body.get("required_slots", ()):
                if name not in self.names["data"]:
                    slot = self.slots[name]
                    self.log.append(
                        ("ask", name, _run([slot.get("fallback"), slot.get("resolver")], self.names))
                    )
                    self.names["data"][name] = f"the {name}"
            if kind == "exit":
                raise _Exit
            if kind == "content_activity":
                self.log.append(("say", _run(body["text"], self.names, read_template)))
            elif kind == "decision_policy":
                chosen = (case for case in body["cases"] if _run(case["condition"], self.names))
                self._blocks(next(chosen, body.get("default", {})).get("activities", []))
            else:
                self._activity(body)

    def _activity(self, body):
        if body.get("confirmation_policy"):
            self.log.append("confirm")
        output = self._call(body["action_name"], _run(body.get("input_mapper", {}), self.names))
        if "output_mapper" in body:
            output = _run(body["output_mapper"], {**self.names, "response": output})
        self.outputs.append((body["action_name"], output))
        if "output_key" in body:
            self.names["data"][body["output_key"]] = output if body.get("wait_execution", True) else None

    def _call(self, action, arguments):
        if action not in self.compounds:
            self.log.append(("call", action, arguments))
            self.calls += 1
            luck = zlib.crc32(f"{self.scenario}{self.calls}{action}".encode())
            return reply_of(
                action,
                self.calls,
                has_rows=(None, False, True, True, True, True, True)[luck % 7],
                ok=luck % 5 > 1,
            )
        return self._steps(self.compounds[action]["steps"], {"data": dict(arguments)})[1]

    def _steps(self, steps, names):
        """Whether they return, and what."""
        for step in steps:
            ((kind, body),) = step.items()
            if kind == "return":
                return True, _run(body["output_mapper"], names)
            if kind == "action":
                arguments = _run(body.get("input_args", {}), names)
                names["data"][body["output_key"]] = self._call(body["action_name"], arguments)
                continue
            chosen = (case for case in body["cases"] if _run(case["condition"], names))
            if (result := self._steps(next(chosen, body.get("default") or {}).get("steps", []), names))[0]:
                return result
        return False, None
