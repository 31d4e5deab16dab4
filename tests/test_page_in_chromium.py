import pytest
from support.texts import CHAIN

MARKUP = "</script><img src=x onerror=alert(1)>"


def opened(browser, workspace, **options):
    """The page, and all that it asked for or complained of."""
    workspace.run("budget", "--html", "page.html")
    page, events = browser.new_page(permissions=["clipboard-read", "clipboard-write"], **options), []
    for kind in ("request", "console", "pageerror", "dialog"):
        page.on(kind, lambda _, kind=kind: events.append(kind))
    page.goto((workspace.root / "page.html").as_uri())
    return page, events


def test_copy_gives_the_file_that_apply_writes(browser, examples):
    page, events = opened(browser, examples)
    button = page.locator("p", has_text="check_eligibility_for_device.yaml").get_by_role("button")
    button.click()
    page.get_by_text("Copied").wait_for()
    examples.run("apply")
    written = examples.text("replace-laptop/compound_actions/check_eligibility_for_device.yaml")
    assert page.evaluate("navigator.clipboard.readText()") == written
    assert events == ["request"]


def test_users_text_stays_text(browser, workspace):
    text = CHAIN.replace("How many seats.", f"How many {MARKUP}.").replace("get_user", "get_<b>user")
    workspace.write("p.yaml", f"name: {MARKUP}\n{text}")
    page, events = opened(browser, workspace)
    assert page.locator("td a").inner_text() == MARKUP
    assert page.locator("img").count() == 0
    assert events == ["request"]


@pytest.mark.parametrize(("scheme", "is_light"), [("light", True), ("dark", False)])
def test_it_follows_the_colour_scheme_and_fits_a_phone(scheme, is_light, browser, examples):
    page, _ = opened(browser, examples, color_scheme=scheme, viewport={"width": 390, "height": 800})
    red = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
    assert (int(red) > 128) == is_light
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_link_in_the_ranking_opens_its_plugin(browser, workspace):
    for number in range(6):
        workspace.write(f"p{number}.yaml", CHAIN)
    page, _ = opened(browser, workspace)
    chart = page.locator("details").last.locator(".chart")
    assert not chart.is_visible()
    page.locator("td a").last.click()
    assert chart.is_visible()
