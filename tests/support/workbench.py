"""`refactor ui` as a process of its own, and a person who fills in its form."""

import re
import subprocess
import sys

from playwright.sync_api import expect

from refactorer.source.splicer import emitter_for
from refactorer.source.style import Style

expect.set_options(timeout=30_000)


class Server:
    def __init__(self, root, *folder):
        command = [sys.executable, "-m", "refactorer", "ui", "--no-browser", *folder]
        self.process = subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True)
        self.address = re.search(r"http\S+", self.process.stdout.readline())[0]

    def stop(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


def field(page, place):
    return page.locator(f'[id="{place}"]')


def as_in_the_editor(value):
    return value if isinstance(value, str) else "\n".join(emitter_for(Style()).block(value))


def enter_plugin(page, plugin):
    """`plugin` is a process as plain data. Only the editor's own boxes are pasted."""
    page.get_by_label("The name of its process").fill(plugin["name"])
    page.get_by_role("button", name="Start").click()
    page.get_by_label("Plugin description").fill(plugin["description"])
    for at, slot in enumerate(plugin["slots"]):
        page.get_by_role("button", name="+ Slot").click()
        for key in ("name", "description", "data_type"):
            field(page, f"slots.{at}.{key}").fill(slot[key])
        card = page.locator(f'[data-place="slots.{at}"]')
        for number, option in enumerate(slot.get("resolver", {}).get("options", ())):
            if not number:
                card.get_by_text("Resolver strategy").click()
            card.get_by_role("button", name="+ Option").click()
            field(page, f"slots.{at}.options.{number}.label").fill(option["display_value"])
            field(page, f"slots.{at}.options.{number}.value").fill(option["value"])
    _enter_blocks(page, plugin["activities"], "blocks")


def _enter_blocks(page, blocks, place):
    titles = {
        "action_activity": "Action activity",
        "decision_policy": "Decision policy",
        "content_activity": "Content activity",
        "exit": "Exit",
    }
    for at, block in enumerate(blocks):
        ((kind, body),) = block.items()
        own = f"{place}.{at}"
        page.locator(f'[data-list="{place}"]').get_by_role("button", name=f"+ {titles[kind]}").click()
        for key in body.keys() & {"action_name", "input_mapper", "output_mapper", "output_key", "text"}:
            field(page, f"{own}.{key}").fill(as_in_the_editor(body[key]))
        for name in body.get("required_slots", ()):
            field(page, f"{own}:slot:{name}").check()
        if kind == "action_activity":
            field(page, f"{own}:confirm:{'yes' if 'confirmation_policy' in body else 'no'}").check()
        for number, case in enumerate(body.get("cases", ())):
            field(page, f"{own}.cases.{number}.condition").fill(case["condition"])
            _enter_blocks(page, case["activities"], f"{own}.cases.{number}.blocks")
        _enter_blocks(page, body.get("default", {}).get("activities", ()), f"{own}.default")
