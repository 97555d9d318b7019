"""The manual's commands run, its paths exist, and its generated pages are current."""

import re
import shlex
import shutil
import subprocess

import pytest
from repositories import ENTRY, PROJECT, places, skill_text

from auditor.parse.markdown import Document

PAGES = {
    path.relative_to(PROJECT).as_posix(): path.read_text("utf-8")
    for path in [*PROJECT.glob("*.md"), *PROJECT.glob("references/*.md")]
}
BLOCK = re.compile(r"^```(\w+)(?: (\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)
RUNNABLE = sorted(name for name, text in PAGES.items() if "```sh\n" in text and "\nauditor " in text)


def run_line(command, sample):
    if not re.search(r"[$|&;<>*]", command):
        return sample.run(*shlex.split(command, comments=True)[1:])
    options = {"cwd": sample.root, "env": sample.environment(), "capture_output": True, "encoding": "utf-8"}
    return subprocess.run(command, shell=True, **options)


def follow(page, sample):
    """Saves each block that names a file and runs each `sh` command, in order. Gives the last one's output."""
    done = None
    for language, file, text in BLOCK.findall(PAGES[page]):
        if file:
            sample.write({file: text})
        for command in text.replace("\\\n", "").splitlines() if language == "sh" else ():
            if command.startswith("auditor "):
                command = command.replace("tests/sample", ".")
                command = command.replace("/tmp/", f"{sample.out}/")
                done = run_line(command, sample)
                assert done.returncode in (0, 1), f"{command}\n{done.stderr}"
    return done


@pytest.mark.parametrize("page", RUNNABLE)
def test_commands_run(page, sample):
    assert follow(page, sample)


def assert_the_readme_shows(command, printed):
    [shown] = [text for _, _, text in BLOCK.findall(PAGES["README.md"]) if text.startswith(f"$ auditor {command}\n")]
    assert [line for line in shown.splitlines()[1:] if line not in ("…", *printed.splitlines())] == [], printed


def test_the_readme_shows_a_real_check(sample):
    assert_the_readme_shows("check", sample.run("check").stdout)


def test_the_readmes_first_command_finds_the_error_in_this_repository(project):
    assert project.run("check", PROJECT / "tests/sample").stdout.startswith("error H-07")


@pytest.mark.parametrize(("page", "command"), [("findings", "check"), ("routes", "hosts"), ("cost", "cost")])
def test_a_pages_first_output_is_real(sample, page, command):
    shown = next(text for language, _, text in BLOCK.findall(PAGES[f"references/{page}.md"]) if language == "text")
    printed = sample.run(command).stdout
    assert [line for line in shown.splitlines() if line not in ("…", *printed.splitlines())] == [], printed


def test_the_readme_shows_a_real_review(sample):
    entry, script = sample / "skills/changelog/SKILL.md", sample / "skills/changelog/scripts/group.py"
    script.rename(script.with_name("notes.py"))
    entry.write_text(entry.read_text("utf-8").replace("description:", "allowed-tools: WebFetch\ndescription:"), "utf-8")
    command = "check --since main --new-only"
    assert_the_readme_shows(command, sample.run(*command.split()).stdout)


def test_the_readme_shows_a_real_machine(sample):
    home = sample.out / "home"
    for place in (".claude/skills/changelog", ".claude/skills/sql-review", "app/.claude/skills/changelog"):
        shutil.copytree(sample / "skills" / place.rpartition("/")[2], home / place)
    with open(home / place / "SKILL.md", "a", encoding="utf-8") as copy:
        copy.write("Keep it short.\n")
    done = sample.run("installed", str(home / "app"), "--home", str(home), "--hosts", "claude", env={})
    assert_the_readme_shows("installed --hosts claude", done.stdout)


def test_the_recipe_for_adopting_gives_a_sound_repository_an_empty_baseline(project):
    project.write({ENTRY: skill_text()}).commit()
    recipe = next(text for _, _, text in BLOCK.findall(PAGES["references/workflows.md"]) if "baseline update" in text)
    done = [run_line(command, project) for command in recipe.splitlines()]
    assert [each.returncode for each in done] == [0] * 4 and ": 0 known findings" in done[1].stdout


def test_the_walk_through_reaches_one_decision(sample):
    done = follow("references/release.md", sample)
    assert done.returncode == 0 and re.search(r"Evaluators: +3: .*\nOutcome: +pass", done.stdout)


def test_every_recipe_passes_its_examples(sample):
    done = follow("references/recipes.md", sample)
    assert done.returncode == 0 and len(list((sample / "house").iterdir())) == 9, done.stdout


@pytest.mark.parametrize("page", sorted(PAGES))
def test_named_paths_exist(page):
    links = [
        link.destination.partition("#")[0]
        for link in Document(PAGES[page].encode()).links
        if ":" not in link.destination
    ]
    spans = (
        re.findall(r"`((?:auditor|rules|references|tests|\.ci)/[\w./-]*)`", PAGES[page])
        if page != "references/checks-spec.md"
        else []
    )
    missing = [link for link in links if not (PROJECT / page).parent.joinpath(link).exists()]
    assert missing + [span for span in spans if not (PROJECT / span).exists()] == []


@pytest.mark.parametrize("page", sorted(PAGES))
def test_linked_headings_exist(page):
    for link in Document(PAGES[page].encode()).links:
        file, _, fragment = link.destination.partition("#")
        if fragment and ":" not in file:
            text = (PROJECT / page).parent.joinpath(file).read_text("utf-8") if file else PAGES[page]
            headings = re.findall(r"^#+ (.+)", text, re.MULTILINE)
            assert fragment in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page():
    assert [page for page in PAGES if page.startswith("references/") and f"({page})" not in PAGES["README.md"]] == []


@pytest.mark.parametrize(
    ("page", "flags"), [("references/checks-spec.md", "--markdown --no-examples"), ("references/fields.md", "--fields")]
)
def test_generated_pages_are_current(project, page, flags):
    assert project.run("rules", *flags.split()).stdout == PAGES[page], "run `make docs`"


def test_a_rules_page_has_its_examples_unless_they_are_left_out(project):
    example = "Fires: a tests folder without a test."
    assert example in project.run("rules", "--markdown", "--select", "C-01").stdout
    assert example not in PAGES["references/checks-spec.md"]


def test_the_sample_has_the_defects_in_the_picture(sample):
    audit = sample.audit()
    assert sorted(place.split()[0] for place in places(audit)) == ["C-07", "C-08", "H-07", "L-11", "L-16"]
    picture = (PROJECT / "references/demo.svg").read_text("utf-8")
    shown = [finding for finding in sample.check()["findings"] if finding["level"] != "note"]
    assert shown and all(finding["observed"] in picture for finding in shown), "run `make docs`"


def test_this_repository_passes_its_own_audit(project):
    audit = project.audit(PROJECT)
    assert (audit["exit"], audit["skills"], audit["findings"], audit["baseline"]) == (
        0,
        ["."],
        [],
        "baseline/baseline.json",
    )
