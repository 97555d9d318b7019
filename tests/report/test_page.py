"""The HTML page, in a real browser."""

import os
import shutil

import pytest
from repositories import body, gate
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

CHROMIUM, DRIVER = shutil.which("chromium") or shutil.which("chromium-browser"), shutil.which("chromedriver")
pytestmark = pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="chromium and chromedriver are not installed")


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    flags = (
        "headless disable-gpu disable-quic no-first-run "
        "disable-background-networking disable-component-update disable-sync"
    )
    for flag in flags.split() + ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as driver:
        yield driver


@pytest.fixture
def visit(repo, browser):
    def open_page(edits):
        repo.write(edits).run("audit", "--html", repo.out / "page.html")
        browser.get((repo.out / "page.html").as_uri())
        return lambda selector: browser.find_elements("css selector", selector)

    yield open_page
    assert browser.get_log("browser") == []


def test_by_keyboard_from_the_map_to_copied_evidence(visit, browser, repo):
    find = visit({**body("[a](gone.md)"), "skills/beta/tests": None, "skills/beta/scripts": None})
    assert len(find("article")) == 3 and find("main > :last-child")[0].text == "Human Adjudication"
    ActionChains(browser).send_keys(
        Keys.TAB, Keys.TAB, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ARROW_DOWN, Keys.ENTER
    ).perform()
    assert ["L-09" in card.text for card in find("article")] == [True]
    ActionChains(browser).send_keys(Keys.TAB * 7, Keys.ENTER).perform()
    WebDriverWait(browser, 10).until(lambda _: browser.switch_to.active_element.text == "Copied")
    ActionChains(browser).send_keys("/").key_down(Keys.CONTROL).send_keys("v").key_up(Keys.CONTROL).perform()
    assert find("#search")[0].get_property("value") == repo.audit("--select", "L")["findings"][0]["evidence_cmd"]


def test_20000_findings_are_paged_filtered_and_searched(visit):
    find = visit({"skills/alpha/a.md": " ".join(f"[a](gone{n}.md)" for n in range(19_999)), "skills/beta/tests": None})
    assert find("#count")[0].text == "Showing 100 of 20000 findings"
    find("#more")[0].click()
    assert len(find("article")) == 200
    find("#search")[0].send_keys("GONE19998.md")
    assert len(find("article")) == 1
    find("#clear")[0].click()
    Select(find("#severity")[0]).select_by_value("HIGH")
    assert ["C-01" in card.text for card in find("article")] == [True]


def test_text_stays_text_and_nothing_is_fetched(visit, browser):
    nasty = "</script><img src=x onerror=alert(1)>{{script}}"
    find = visit({**body(f"`{nasty}` [a](gone.md)"), "auditor.toml": gate(f"print({nasty!r}); exit(1)", nasty)})
    assert find("img") == [] and nasty in find("article")[1].text and nasty in find("pre")[0].text
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def test_light_and_dark(visit, browser):
    find, colours = visit({}), []
    for scheme in ("light", "dark"):
        browser.execute_cdp_cmd(
            "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        )
        colours.append(find("body")[0].value_of_css_property("background-color"))
    assert colours == ["rgba(255, 255, 255, 1)", "rgba(18, 22, 27, 1)"]
