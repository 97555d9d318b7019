"""The HTML page, in a real browser."""

import json
import os
import shutil

import pytest
from repositories import body, described, gate, skill_text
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
    def open_page(edits, command="audit"):
        repo.write(edits).run(command, "--html", repo.out / "page.html")
        browser.get((repo.out / "page.html").as_uri())
        return lambda selector: browser.find_elements("css selector", selector)

    yield open_page
    assert browser.get_log("browser") == []


def test_by_keyboard_from_the_map_to_copied_evidence(visit, browser, repo):
    find = visit({**body("[a](gone.md)"), "skills/beta/tests": None, "skills/beta/scripts": None})
    assert len(find("article")) == 3 and find("main > :last-child")[0].text == "Human Adjudication"
    ActionChains(browser).send_keys(Keys.TAB * 5, Keys.ARROW_RIGHT, Keys.ARROW_DOWN, Keys.ENTER).perform()
    assert ["L-09" in card.text for card in find("article")] == [True]
    ActionChains(browser).send_keys(Keys.TAB * 8, Keys.ENTER).perform()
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


def texts(elements):
    return [element.get_property("textContent") for element in elements]


def test_what_is_broken_comes_before_the_house_rules_and_the_map_has_titles(visit):
    find = visit({"skills/beta/tests": None, "skills/alpha/a.md": "[a](gone.md)"})
    assert texts(find("#findings h3")) == ["Broken: 1 finding", "House rules: 1 finding"]
    assert texts(find("article .severity")) == ["MID", "HIGH"]
    assert texts(find("#map .band")) == ["Broken", "House rules"]
    assert texts(find("#map th[scope=col]"))[1].startswith("C-01 ") and "test" in find("#map th[scope=col]")[1].text
    assert texts(find("#map th[scope=row]")) == ["alpha", "beta"]
    Select(find("#kind")[0]).select_by_value("House rules")
    assert texts(find("#findings h3")) == ["House rules: 1 finding"]


def test_findings_of_one_cause_are_one_card(visit):
    rule = """
        id = "X-1"
        title = "A script"
        severity = "MID"
        each = "files"
        when = "endswith(path, '/go.py')"
        observed = "{lines} line"
        expected = "none"
        cause = "scripts"
    """
    find = visit({"auditor.toml": 'rule_dirs = ["own"]\n', "own/x.toml": rule})
    assert texts(find("article .times")) == ["2 places"] and find("#count")[0].text == "Showing 2 of 2 findings"
    find("article summary")[0].click()
    WebDriverWait(find("body")[0], 10).until(lambda _: texts(find("article li code")) == ["skills/beta/scripts/go.py"])


def test_upheld_and_pending_findings_say_so(visit, repo):
    repo.write({"skills/beta/tests": None}).run("baseline", "update")
    report = repo.out / "report.md"
    repo.run("audit", "--report", report)
    report.write_text(report.read_text("utf-8") + "\nF-01 uphold\n", "utf-8")
    repo.run("baseline", "adjudicate", report)
    older = json.loads(repo.read("baseline/baseline.json")) | {"edition": 1}
    older["audited_rules"].remove("G-02")
    find = visit({"baseline/baseline.json": json.dumps(older), **body("a" * 21_000)})
    assert [text.split(" · ")[-1] for text in texts(find("article h4 .quiet"))] == ["upheld", "pending"]
    Select(find("#status")[0]).select_by_value("pending")
    assert ["G-02" in card.text for card in find("article")] == [True]


def test_the_treemap_gives_each_skill_an_area_by_its_size(visit):
    sizes = {"skills/alpha": 9000, "skills/beta": 3000, "skills/<img src=x>": 1000}
    find = visit({f"{folder}/SKILL.md": skill_text(folder[7:]).ljust(size) for folder, size in sizes.items()})
    assert texts(find(".used title")) == [f"{folder}: {size:,} characters" for folder, size in sizes.items()]
    areas = [float(box.get_attribute("width")) * float(box.get_attribute("height")) for box in find(".used rect")]
    assert [13_000 * area / sum(areas) for area in areas] == pytest.approx(list(sizes.values()), rel=0.01)
    assert find("img") == [] and any(text.startswith("AGENTS.md: ") for text in texts(find(".always title")))


def test_check_has_the_hosts_and_no_cost(visit):
    find = visit(described("a" * 1100), "check")
    assert find("#cost") == [] and find(".hosts td.dropped")
    assert texts(find(".hosts tbody th")) == ["skills/alpha", "1 other skill"]


def test_2000_skills_are_drawn_in_part(visit):
    skills = {f"skills/s{n}/SKILL.md": skill_text(f"s{n}", body="[a](gone.md)" * (n % 2)) for n in range(2000)}
    find = visit({**skills, "auditor.toml": 'select = ["L-09"]\n'})
    assert (len(find("#map tbody tr")), len(find("article")), len(find(".used rect"))) == (100, 100, 401)
    assert find("#clean")[0].text == "1002 other skills had no finding."


def test_light_and_dark(visit, browser):
    find, colours = visit({}), []
    for scheme in ("light", "dark"):
        browser.execute_cdp_cmd(
            "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        )
        colours.append(find("body")[0].value_of_css_property("background-color"))
    assert colours == ["rgba(255, 255, 255, 1)", "rgba(18, 22, 27, 1)"]
