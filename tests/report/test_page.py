"""The HTML page, in Chromium and in Firefox."""

import json
import os
import re
import shutil
import subprocess

import pytest
from repositories import body, complete_skill, described, gate, skill_text
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

DESK, PHONE = (1280, 800), (375, 667)
NESTED = "```markdown\n# Plan\n```bash\nls\n```\nDone.\n```\n"
ROOT_PLUGIN = {".claude-plugin/plugin.json": '{"name": "toolbox"}'}
HOOK = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo '<img src=x>'"}]}]}}


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is not installed")


def chromium(dark=False):
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium", "chromium-browser")
    flags = (
        "headless disable-gpu disable-quic no-first-run "
        "disable-background-networking disable-component-update disable-sync"
    )
    for flag in flags.split() + ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    options.add_argument(f"--blink-settings=preferredColorScheme={0 if dark else 1}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))


def firefox(dark=False):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox", "firefox-esr")
    options.add_argument("-headless")
    preferences = {
        "network.dns.disabled": True,
        "network.proxy.type": 0,
        "network.trr.mode": 5,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
        # Back then loads the page again, as it does once a browser has dropped it from memory.
        "browser.sessionhistory.max_total_viewers": 0,
        "layout.css.prefers-color-scheme.content-override": 0 if dark else 1,
    }
    for name, value in preferences.items():
        options.set_preference(name, value)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


@pytest.fixture(scope="module", params=[chromium, firefox])
def browser(request):
    with request.param() as driver:
        driver.set_window_size(1400, 1000)
        yield driver


@pytest.fixture
def visit(repo, browser):
    def open_page(edits, *arguments, screen=None):
        page = repo.out / "page.html"
        repo.write(edits).run(*arguments or ["audit", "--gates"], "--html", page)
        if screen:  # no browser's window is as narrow as a phone, but a frame can be
            page = repo.out / "screen.html"
            page.write_text('<iframe src="page.html" width="{}" height="{}"></iframe>'.format(*screen))
        browser.get("about:blank")
        browser.get(page.as_uri())
        if screen:
            browser.switch_to.frame(0)
        return lambda selector: browser.find_elements("css selector", selector)

    yield open_page
    assert browser.name == "firefox" or browser.get_log("browser") == []


def texts(elements):
    return [element.get_property("textContent").strip() for element in elements]


def in_sight(element):
    """Whether it is whole on the screen, neither cut short nor covered."""
    script = """
        const [element] = arguments, { left, right, top, bottom } = element.getBoundingClientRect();
        const points = [[left + 3, top + 3], [right - 3, bottom - 3]];
        return element.scrollWidth <= element.clientWidth + 1
            && points.every((point) => element.contains(document.elementFromPoint(...point)));
    """
    return element.parent.execute_script(script, element)


def scroll_to(element):
    element.parent.execute_script("arguments[0].scrollIntoView()", element)


def wait_until(browser, condition):
    WebDriverWait(browser, 20).until(lambda _: condition())


@pytest.mark.parametrize("screen", [DESK, PHONE])
def test_the_first_screen_has_the_verdict_and_the_worst_defect(visit, browser, screen):
    find = visit({**body("[a](gone.md)"), "skills/beta/tests": None}, screen=screen)
    lead = [find(selector)[0] for selector in (".verdict", "article p", "article dd")]
    assert [in_sight(each) for each in lead] == [True] * 3
    assert lead[0].text.startswith("FAIL") and texts(lead)[1] == "skills/alpha/SKILL.md:5 F-01"
    assert texts(find("article dt"))[0] == "Remedy" and texts(find("main > :last-child")) == ["Human Adjudication"]
    assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")


def test_by_keyboard_from_the_map_to_evidence_that_says_how_it_ended(visit, browser, repo):
    find = visit({**body("[a](gone.md)"), "skills/beta/tests": None, "skills/beta/scripts": None})
    assert len(find("article")) == 3 and "in the folder repo. Exit 0 is the proof" in find("#proof")[0].text
    find("#map button")[0].send_keys(Keys.ARROW_RIGHT)
    ActionChains(browser).send_keys(Keys.ARROW_DOWN, Keys.ENTER).perform()
    assert ["L-09" in heading for heading in texts(find("h4"))] == [True]
    ActionChains(browser).send_keys(Keys.TAB * 7, Keys.ENTER).perform()
    wait_until(browser, lambda: browser.switch_to.active_element.text == "Copied")
    ActionChains(browser).send_keys("/").key_down(Keys.CONTROL).send_keys("v").key_up(Keys.CONTROL).perform()
    command = ["sh", "-c", find("#search")[0].get_property("value")]
    assert subprocess.check_output(command, cwd=repo.root, text=True) == "exit 0 (0: it stands)\n"
    repo.write(body("Mended."))
    assert subprocess.check_output(command, cwd=repo.root, text=True).startswith("exit 1 ")


def test_a_card_says_what_the_json_says(visit, repo):
    """Skills whose names are also parts of their findings' words, which the page stores apart."""
    folders = "skills/e", "deep/er/test", "skills/a$&b"
    find = visit({f"{folder}/SKILL.md": skill_text("e", body=f"[a]({folder}/gone.md)") for folder in folders})
    findings = [each for each in repo.audit()["findings"] if each["level"] != "note"]
    assert {each["folder"] for each in findings} >= {*folders}
    for each in findings:
        find("#clear")[0].click()
        find("#search")[0].send_keys(each["id"])
        [card] = texts(find("article"))
        assert [name for name in ("path", "observed", "evidence_cmd") if each[name].replace("`", "") not in card] == []


def test_many_findings_are_drawn_in_parts_filtered_and_searched(visit):
    find = visit({**body(" ".join(f"[a](gone{n}.md)" for n in range(199))), "skills/beta/tests": None})
    assert len(find("article")) == 4 and find("#findings .more")[0].text == "Show 50 more of 196"
    find("#findings .more")[0].click()
    assert len(find("article")) == 54
    find("#search")[0].send_keys("GONE198.md")
    assert len(find("article")) == 1 and find("#count")[0].text == "1 of 200 findings"
    find("#clear")[0].click()
    Select(find("#label")[0]).select_by_value("HIGH")
    assert ["C-01" in heading for heading in texts(find("h4"))] == [True]


@pytest.mark.parametrize("by_link", [False, True])
def test_after_back_the_filters_and_the_list_agree(visit, browser, repo, by_link):
    find = visit({**body("[a](gone.md)"), "skills/beta/tests": None, "skills/beta/scripts": None})
    Select(find("#criterion")[0]).select_by_value("C-01")
    find("#folder")[0].send_keys("bet")
    if by_link:
        find("nav a")[0].click()
    (repo.out / "other.html").write_text("Elsewhere")
    browser.get((repo.out / "other.html").as_uri())
    # Chromium's driver can lose the page in the middle of its own `back`, so the page goes back by itself.
    browser.execute_script("setTimeout(() => history.back())")
    WebDriverWait(browser, 30, ignored_exceptions=[WebDriverException]).until(lambda _: len(find("h4")) == 1)
    assert [each.get_property("value") for each in find("#folder, #criterion")] == ["bet", "C-01"]
    assert ["C-01" in heading for heading in texts(find("h4"))] == [True]


def test_text_stays_text_and_nothing_is_fetched(visit, browser):
    nasty = "</script><img src=x onerror=alert(1)>{{script}}"
    edits = {
        **body(f"`{nasty}` [a](gone.md)"),
        "auditor.toml": gate(f"print({nasty!r}); exit(1)", nasty),
        "<img src=x>/<img src=y>/SKILL.md": skill_text("<img src=z>", "a" * 1100),
    }
    find = visit(edits)
    assert find("img") == [] and f"`{nasty}` [a](gone.md)" in texts(find("article code"))
    assert nasty in find("pre")[0].text
    for part in (".hosts", ".used", "#map"):
        assert "<img src=y> <img src=x>" in texts(find(f"{part} .named"))
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def test_what_is_broken_comes_before_the_house_rules(visit):
    find = visit({"skills/beta/tests": None, **body("The details are in `references/gone.md`.")})
    assert texts(find("#findings h3")) == ["Broken 1 finding", "House rules 1 finding"]
    assert texts(find("h4 .level")) == ["warning", "HIGH"]
    assert [title[:5] for title in texts(find("#map th[scope=col]"))] == ["L-11 ", "C-01 "]
    assert texts(find("#map th[scope=row]")) == ["alpha skills", "beta skills"]


def test_a_remedy_has_code_and_without_a_baseline_nothing_is_new(visit):
    find = visit({"skills/beta/tests": None})
    assert texts(find("article dd:first-of-type code")) == ["tests"] and "`" not in find("main")[0].text
    assert texts(find("article p .quiet")) == ["F-01"] and not find("#status")[0].is_displayed()


def test_a_clean_pass_has_no_list_and_no_map(visit):
    find = visit({})
    assert find(".verdict")[0].text.startswith("PASS")
    assert [each.text for each in find("h2") if each.is_displayed()][:3] == ["Skills", "Not checked", "Checked"]
    assert texts(find("nav a")) == ["Not checked", "Routes", "Powers", "Hosts", "Cost"]


def test_notes_are_counted_and_not_listed(visit):
    find = visit(body(NESTED), "check")
    assert find("article") == [] and find(".verdict")[0].text.endswith("; 1 note (--all)")


@pytest.mark.parametrize("asking", [["--all"], ["--select", "I-07"]])
def test_notes_are_listed_on_request(visit, asking):
    find = visit(body(NESTED), "check", *asking)
    assert texts(find("#findings h3")) == ["Notes 1 finding"] and texts(find("h4"))[0].startswith("note I-07 ")


def test_one_cause_in_many_skills_is_one_card(visit, browser):
    find = visit({f"skills/s{n}/SKILL.md": skill_text(f"s{n}", body="[a](gone.md)") for n in range(3)}, "check")
    assert len(find("article")) == 1 and texts(find("article .times")) == ["3 places"]
    find("article summary")[0].click()
    wait_until(browser, lambda: find("article li code"))
    assert texts(find("article li code")) == ["skills/s1/SKILL.md:5", "skills/s2/SKILL.md:5"]


@pytest.mark.parametrize("against", [[], ["--since", "HEAD"]])
def test_what_is_new_comes_first(visit, repo, against):
    repo.commit(body("[a](gone.md)"))
    if not against:
        repo.run("baseline", "update")
    find = visit({"skills/alpha/tests": None}, "audit", "--new-only", *against)
    assert texts(find("#findings h3")) == ["New: house rules 1 finding", "Known 1 finding"]
    assert [each.split(" · ")[1] for each in texts(find("article p .quiet"))] == ["new", "known"]


def test_upheld_and_dismissed_findings_say_so(visit, repo):
    repo.write({"skills/beta/tests": None, "skills/beta/scripts": None}).run("baseline", "update")
    report = repo.out / "report.md"
    repo.run("audit", "--report", report)
    report.write_text(report.read_text("utf-8") + "\nC-01 uphold\nC-03 dismiss: it needs none\n", "utf-8")
    repo.run("baseline", "adjudicate", report)
    find = visit(body("a" * 21_000))
    assert [text.split(" · ")[-1] for text in texts(find("article p .quiet"))] == ["upheld", "new", "dismissed"]
    assert "it needs none" in find("article")[-1].text
    Select(find("#status")[0]).select_by_value("new")
    assert ["G-02" in heading for heading in texts(find("h4"))] == [True]


def test_powers_and_what_a_change_gained(visit, repo):
    repo.commit(described("Puts rows in order.", "allowed-tools: Read\n"))
    edits = {".claude/settings.json": json.dumps(HOOK)}
    find = visit(edits, "check")
    assert texts(find("#powers ~ div summary"))[0] == "The project hook 1" and not find("#gained")[0].is_displayed()
    assert "echo '<img src=x>'" in find("#powers ~ div dd")[0].text and find("img") == []
    assert "tool 1" in texts(find("#powers ~ div summary"))[1]
    find = visit(edits, "check", "--since", "HEAD")
    assert texts(find("#gained ~ div summary")) == ["The project hook 1"] and find("#gained")[0].is_displayed()


def test_a_hook_whose_script_changed_says_so(visit, repo):
    settings = json.dumps(HOOK).replace("echo '<img src=x>'", "sh $CLAUDE_PROJECT_DIR/start.sh")
    repo.commit({".claude/settings.json": settings, "start.sh": "echo one\n"})
    find = visit({"start.sh": "echo two\n"}, "check", "--since", "HEAD")
    assert "its script changed" in texts(find("#gained ~ div b"))


def test_bars_are_ranked_and_their_names_whole_on_a_phone(visit):
    sizes = {"a-skill-with-a-name-that-is-far-longer-than-a-phone-is-wide": 9000, "alpha": 3000, "beta": 1000}
    find = visit({f"skills/{name}/SKILL.md": skill_text(name).ljust(n) for name, n in sizes.items()}, screen=PHONE)
    assert texts(find(".used li")) == [f"{name} skills{size:,}" for name, size in sizes.items()]
    widths = [bar.parent.execute_script("return arguments[0].getBBox().width", bar) for bar in find(".used rect")]
    assert [9000 * width / widths[0] for width in widths] == pytest.approx(list(sizes.values()), rel=0.01)
    scroll_to(find(".used")[0])
    assert all(map(in_sight, find(".used .named"))) and "AGENTS.md" in texts(find(".contributors .named"))


def test_on_a_phone_a_row_of_hosts_is_whole(visit):
    find = visit(described("a" * 1100), "check", screen=PHONE)
    assert find(".hosts td.dropped")
    assert texts(find(".hosts tbody th")) == ["alpha skills", "1 other skill"]
    scroll_to(find("#hosts")[0])
    assert all(map(in_sight, find(".hosts tbody tr:first-child > *")))


@pytest.mark.parametrize("screen", [DESK, PHONE])
def test_in_the_map_the_focus_and_its_rows_name_stay_in_sight(visit, browser, screen):
    folders = [f"plugins/a-plugin-with-a-long-name/skills/a-skill-with-a-long-name-{n}" for n in range(18)]
    edits = {f"{each}/SKILL.md": skill_text(each.split("/")[-1], "a" * 600, "[a](gone.md)") for each in folders}
    find = visit(edits, screen=screen)
    find("#map button")[0].send_keys(Keys.ARROW_DOWN)
    for key in [Keys.RIGHT] * 5 + [Keys.DOWN] * 17 + [Keys.LEFT] * 4 + [Keys.UP] * 17:
        ActionChains(browser, duration=0).send_keys(key).perform()
        assert [in_sight(each) for each in find("#map :focus, #map tr:focus-within .named")] == [True, True]


def test_among_2000_skills_the_page_is_light_and_one_can_be_picked(visit, repo):
    skills = {f"skills/s{n}/SKILL.md": skill_text(f"s{n}", body="[a](gone.md)" * (n % 2)) for n in range(2000)}
    find = visit({**skills, **complete_skill("skills/s19")})
    assert (repo.out / "page.html").stat().st_size < 450_000 and len(find("*")) < 2000
    assert (len(find("#map tbody tr")), len(find(".used rect"))) == (50, 10)
    find("#folder")[0].send_keys("S199")
    assert texts(find("#matches button"))[:2] == ["s199 skills", "s1991 skills"]
    find("#matches button")[0].click()
    assert {place.partition(":")[0] for place in texts(find(".place"))} == {"skills/s199/SKILL.md"}


def test_the_title_has_the_name_and_the_commit(visit, browser, repo):
    repo.commit().git("remote", "add", "origin", "https://example.com/us/shop.git")
    find = visit({})
    heading = f"us/shop on commit {repo.git('rev-parse', 'HEAD')[:12]}"
    assert (texts(find("h1")), browser.title) == ([heading], f"{heading}: PASS")


def test_light_and_dark(visit, browser):
    background = "return getComputedStyle(document.body).backgroundColor"
    visit({})
    assert browser.execute_script(background) == "rgb(255, 255, 255)"
    with (firefox if browser.name == "firefox" else chromium)(dark=True) as dark:
        dark.get(browser.current_url)
        assert dark.execute_script(background) == "rgb(18, 22, 27)"


def test_a_picked_skill_shows_its_powers_hosts_and_cost(visit, repo):
    edits = {**described("a" * 1100, "allowed-tools: WebFetch\n"), **ROOT_PLUGIN, "hooks/hooks.json": json.dumps(HOOK)}
    find = visit(edits, "check")
    find("#folder")[0].send_keys("alph")
    hosts, cost, powers = (each.text for each in find("#skill > dl > dd"))
    states = repo.json("hosts")["skills"][0]["hosts"]
    assert [id for id in states if not re.search(rf"^{states[id]['state']} [^:]*\b{id}\b", hosts, re.M)] == []
    [size] = [each for each in repo.json("cost")["skills"] if each["folder"] == "skills/alpha"]
    assert re.findall(r"\d[\d,]*", cost) == [f"{size[f'{key}_chars']:,}" for key in ("description", "entry", "other")]
    assert ["WebFetch" in powers, "SessionStart" in powers] == [True, True]


def test_the_powers_are_those_of_the_command_and_a_root_plugin_has_its_name(visit, repo):
    find = visit({**ROOT_PLUGIN, "hooks/hooks.json": json.dumps(HOOK)}, "check")
    [totals] = [line for line in repo.run("powers").stdout.splitlines() if re.match(r"\d+ powers: ", line)]
    assert totals in texts(find("#powers ~ p"))
    assert texts(find("#powers ~ div summary"))[0].startswith("toolbox (plugin)")


def test_the_widest_tool_comes_first(visit):
    tools = " ".join(f"Bash(tool{n}:*)" for n in range(10))
    find = visit(described("Puts rows in order.", f"allowed-tools: {tools} Bash\n"), "check")
    find("#folder")[0].send_keys("alpha")
    assert texts(find("#skill li code"))[0] == "Bash"


def test_among_the_known_an_error_comes_before_a_house_rule(visit, repo):
    repo.write({**body("[a](gone.md) [b](gone2.md)"), "skills/beta/tests": None}).run("baseline", "update")
    find = visit({}, "audit", "--new-only")
    assert [heading.split()[1] for heading in texts(find("h4"))] == ["L-09", "C-01"]


@pytest.mark.parametrize("given", ["folder", "archive"])
def test_evidence_exits_0_where_the_page_says_to_run_it(visit, repo, given):
    repo.commit({"my kit/skills/a/SKILL.md": skill_text("a", body="Run a.py."), "my kit/skills/a/a.py": "def (:"})
    if given == "folder":
        find, place, folder = visit({}, "check", "--repo-root", "my kit"), "at the repository's root", repo.root
    else:
        archive, folder = shutil.make_archive(repo.out / "kit", "zip", repo.root, "my kit"), repo.out / "unpacked"
        find, place = visit({}, "check", archive), "in the folder where you unpack kit.zip"
        shutil.unpack_archive(archive, folder)
    assert f"in a shell, {place}." in find("#proof")[0].text
    command = ["sh", "-c", texts(find(".evidence"))[0]]
    assert subprocess.check_output(command, cwd=folder, env=repo.environment(), text=True).endswith(
        "0 (0: it stands)\n"
    )
