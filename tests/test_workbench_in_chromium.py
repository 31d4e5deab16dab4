"""The workbench, from an empty folder to copied steps, in a real browser."""

import re
import shutil

import pytest
from playwright.sync_api import expect
from support.goldens import PROJECT
from support.workbench import Server, enter_plugin, field

from refactorer import api
from refactorer.source.document import Document
from refactorer.source.intent import node_data

MARKUP = "</textarea><img src=x onerror=alert(1)>"
EXAMPLE = "example/book_a_desk.yaml"


@pytest.fixture
def servers(workspace):
    started = [Server(workspace.root)]
    yield started
    for each in started:
        each.stop()


@pytest.fixture
def page(browser, servers):
    """Nothing may go wrong on it, and it may ask for nothing from elsewhere."""
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: faults.append(dialog))
    page.on("request", lambda each: each.url.startswith("http://127.0.0.1:") or faults.append(each.url))
    page.goto(servers[0].address)
    yield page
    context.close()
    assert faults == []


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def open_the_example(page):
    click(page, "Open the example")
    expect(field(page, "replies.get_employee")).to_be_visible()


def to_the_review(page):
    click(page, "Save and review")
    expect(page.locator("#headline")).to_be_visible()


def settled(page):
    expect(page.locator("[aria-busy]")).to_have_count(0)
    return page.locator("#headline").inner_text()


def restart(page, servers, workspace):
    place = page.evaluate("location.hash")
    servers[-1].stop()
    servers.append(Server(workspace.root))
    page.goto(servers[-1].address + place)


@pytest.mark.parametrize("name", ["okta-assign-application", "workday-leave-balance"])
def test_a_plugin_goes_from_an_empty_folder_to_copied_steps(page, workspace, name):
    folder = PROJECT / "benchmarks/plugins/marketplace" / name / "before"
    (original,) = folder.glob("*.yaml")
    plugin = node_data(Document.from_bytes(original, original.read_bytes()).roots[0])
    enter_plugin(page, plugin)
    for sample in folder.glob("samples/*.json"):
        field(page, f"replies.{sample.stem}").fill(sample.read_text(encoding="utf-8"))
    to_the_review(page)
    verification = api.verify(original, workspace.root / f"{plugin['name']}.yaml")
    assert verification.verdict == "same" and not [
        each for each in verification.changes if "no effect" not in each
    ]

    page.get_by_role("switch", name="Hide fields").check()
    page.get_by_role("switch", name="Ask questions earlier").check()
    page.get_by_role("switch", name="Accept wording").check()
    flags = ["--allow", "hides-fields,asks-earlier,unread-text"]
    assert settled(page) in workspace.run("plan", *flags).stdout
    planned = {each.path: each.after for each in api.plan(workspace.root, allow=flags[1].split(",")).files}
    click(page, "Apply, and carry back")
    click(page, "Done, next")
    click(page, "Copy the new text")
    expect(page.locator("#copy")).to_have_text("Copied")
    assert {path: path.read_bytes() for path in planned} == planned
    created = workspace.text(f"compound_actions/{page.locator('#step code').inner_text()}.yaml")
    assert created[created.index("steps:") :] == page.evaluate("navigator.clipboard.readText()") + "\n"


def test_slots_and_confirmations_are_asked_about(page, workspace):
    page.get_by_label("The name of its process").fill("lock")
    page.keyboard.press("Enter")
    click(page, "+ Action activity")
    page.keyboard.type("lock_badge")
    page.get_by_label("Input mapping", exact=True).fill("id: data.badge  # as printed")
    click(page, "Add the slot badge")
    expect(page.get_by_text("This action may change something")).to_be_visible()
    click(page, "Save")
    expect(page.get_by_text("Saved.", exact=True)).to_be_visible()
    assert "id: data.badge  # as printed" in workspace.text("lock.yaml")
    body = workspace.load("lock.yaml")["activities"][0]["action_activity"]
    assert (body["required_slots"], body["confirmation_policy"]) == (["badge"], "TODO")


def test_a_bad_paste_is_shown_at_its_place_and_outlasts_a_reload(page, workspace):
    open_the_example(page)
    before = workspace.files()
    pastes = {
        "blocks.0.input_mapper": "email: [oops",
        "replies.get_employee": '{"id": 1,}',
        "blocks.2.cases.0.condition": "data.free >> 0",
    }
    for place, text in pastes.items():
        field(page, place).fill(text)
    click(page, "Save")
    page.reload()
    for place, text in pastes.items():
        expect(field(page, place)).to_have_value(text)
        expect(field(page, place)).to_have_attribute("aria-invalid", "true")
    assert workspace.files() == before
    click(page, "Discard it")
    expect(page.locator("[aria-invalid]")).to_have_count(0)


def test_what_is_typed_while_the_server_is_stopped_is_kept(page, servers, workspace):
    open_the_example(page)
    servers[0].stop()
    page.get_by_label("Plugin description").fill("Typed in the dark.")
    expect(page.get_by_role("alert")).to_contain_text("has stopped")
    restart(page, servers, workspace)
    expect(page.get_by_label("Plugin description")).to_have_value("Typed in the dark.")


def test_another_programs_change_is_not_overwritten_unasked(page, workspace):
    open_the_example(page)
    page.get_by_label("Plugin description").fill("Mine.")
    theirs = workspace.text(EXAMPLE) + "# theirs\n"
    workspace.write(EXAMPLE, theirs)
    click(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("Another program has changed")
    assert workspace.text(EXAMPLE) == theirs
    click(page, "Replace it with mine")
    expect(page.get_by_text("Saved.", exact=True)).to_be_visible()
    assert workspace.load(EXAMPLE)["description"] == "Mine."


def test_the_review_follows_each_choice(page, servers, workspace):
    open_the_example(page)
    workspace.run("test", "--record")
    before = workspace.files()
    to_the_review(page)
    expect(page.locator(".note.good")).to_have_text(["passed", "passed"])
    expect(page.get_by_text("A branch of this decision shows a message")).to_be_visible()
    page.get_by_label("Try a value for hours").fill("11")
    expect(page.get_by_text("It is rejected")).to_be_visible()
    page.get_by_label("Name of the new compound action").fill("find_my_desks")
    page.keyboard.press("Tab")
    expect(page.get_by_role("region", name="After")).to_contain_text("find_my_desks")
    page.get_by_role("checkbox", name=re.compile("Enforce the rules of hours")).uncheck()
    settled(page)
    page.locator("summary", has_text="create_booking").click()
    field(page, "suggest:create_booking").click()
    settled(page)
    field(page, "field:create_booking:check_in").check()
    settled(page)
    click(page, "Apply, and carry back")
    click(page, "Done, next")
    expect(page.get_by_text("Step 2 of")).to_be_visible()
    text = workspace.text(EXAMPLE)
    assert (
        "find_my_desks" in text
        and "Must be between" in text
        and "response.check_in" in text
        and "etag" not in text
    )
    restart(page, servers, workspace)
    expect(page.get_by_text("Step 2 of")).to_be_visible()
    click(page, "Undo the changes to my files")
    expect(page.locator("#headline")).to_be_visible()
    assert workspace.files() == before


def test_a_review_of_files_that_have_changed_is_not_applied(page, workspace):
    open_the_example(page)
    to_the_review(page)
    workspace.write(EXAMPLE, workspace.text(EXAMPLE).replace("and 10", "and 12"))
    before = workspace.files()
    click(page, "Apply, and carry back")
    expect(page.get_by_role("alert")).to_contain_text("nothing was written")
    assert workspace.files() == before


def test_a_pasted_reply_can_be_scrubbed(page):
    open_the_example(page)
    page.get_by_role("region", name="get_employee").get_by_role(
        "button", name="Replace personal values"
    ).click()
    expect(page.get_by_text("Replaced 1 email address")).to_be_visible()
    assert "test.employee" not in field(page, "replies.get_employee").input_value()


@pytest.mark.parametrize(("scheme", "is_light"), [("light", True), ("dark", False)])
def test_every_screen_keeps_text_as_text_and_fits_a_phone(page, workspace, scheme, is_light):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 390, "height": 800})
    shutil.copytree(PROJECT / "refactorer/ui/example", workspace.root / "example")
    text = (
        workspace.text(EXAMPLE)
        .replace("No desk", MARKUP)
        .replace("How many", MARKUP)
        .replace("name: book_a_desk", f"name: {MARKUP}")
    )
    workspace.write(EXAMPLE, text)
    page.reload()
    for heading, onward in (
        ("memory back", lambda: page.get_by_role("link", name=MARKUP).click()),
        ("Enter the plugin", lambda: click(page, "Save and review")),
        ("Review the changes", lambda: click(page, "Apply, and carry back")),
        ("Carry the changes back", lambda: None),
    ):
        expect(page.get_by_role("heading", level=1)).to_contain_text(heading)
        assert page.locator("main img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert (
            int(page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")) > 128
        ) == is_light
        onward()


def test_a_paste_follows_its_action_to_a_corrected_name(page, workspace):
    open_the_example(page)
    field(page, "replies.get_employee").fill('{"id": "pasted"}')
    field(page, "blocks.0.action_name").fill("get_person")
    page.get_by_role("link", name="2. Review").click()
    assert "get_person" not in workspace.text(EXAMPLE)
    click(page, "Save, and go on")
    expect(page.locator("#headline")).to_be_visible()
    assert workspace.load("example/samples/get_person.json") == {"id": "pasted"}


def test_choices_outlast_an_apply_and_old_steps_are_marked(page, workspace):
    open_the_example(page)
    to_the_review(page)
    declined = page.get_by_role("checkbox", name=re.compile("Enforce the rules of hours"))
    declined.uncheck()
    settled(page)
    page.get_by_label("Name of the new compound action").fill("find_my_desks")
    click(page, "Apply, and carry back")
    expect(page.get_by_text("Step 1 of")).to_be_visible()
    assert "find_my_desks" in workspace.text(EXAMPLE)
    workspace.write(EXAMPLE, workspace.text(EXAMPLE) + "# later\n")
    page.reload()
    expect(page.get_by_text("They do not have those edits")).to_be_visible()
    page.get_by_role("link", name="2. Review").click()
    expect(declined).not_to_be_checked()
