"""Links, named paths and symbolic links, each case with its evidence run before and after the mend."""

import pytest
from repositories import (
    ENTRY,
    GO,
    GUIDE,
    Link,
    body,
    check_case,
    complete_skill,
    places,
    skill_text,
)

LFS = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12345\n"
# Fences, fragments and linked entries have tests of their own.
ABOUT_PATHS = ("--ignore", "I-06,I-07,H-03")


FIRING = {
    "broken link": (body("[a](references/list.md)"), f"L-09 {ENTRY}:5", "does not exist"),
    "link case": (body("[a](references/GUIDE.md)"), f"L-09 {ENTRY}:5", "The file is references/guide.md"),
    "backslash": (body("[a](references\\guide.md)"), f"L-09 {ENTRY}:5", "The file is references/guide.md"),
    "no such skill": (body("[a](../gone/SKILL.md)"), f"L-09 {ENTRY}:5", "does not exist"),
    "above the root": (body("![a](../../../a.png)"), f"L-09 {ENTRY}:5", "out of the repository"),
    "awkward link": (body("[a](<references/it's (a;touch x).md>)"), f"L-09 {ENTRY}:5", "does not exist"),
    "link in a guide": ({GUIDE: "# G\n\n[m](more.md)\n"}, f"L-10 {GUIDE}:3", "more.md"),
    "span": (body("Read `references/list.md` first."), f"L-11 {ENTRY}:5", "does not exist"),
    "after if": (body("If it is long, read `references/list.md`."), f"L-11 {ENTRY}:5", "does not exist"),
    "sentence": (
        {**body("For forms, see FORMS.md."), "skills/alpha/forms.md": ""},
        f"L-11 {ENTRY}:5",
        "The file is forms.md",
    ),
    "after a sample": (body("```md\n```sh\nmake\n```\n```\n\n```\n[a](gone.md)"), f"L-09 {ENTRY}:12", "gone.md"),
    "after an unbalanced sample": (body("```md\n```sh\nmake\n```\n[a](gone.md)"), f"L-09 {ENTRY}:9", "gone.md"),
    "a module named in prose": (
        {**body("Read `scripts/rows` first."), "skills/alpha/scripts/rows.js": ""},
        f"L-11 {ENTRY}:5",
        "scripts/rows.js",
    ),
    "a wrapped line": (body("The details are in\n`references/list.md`."), f"L-11 {ENTRY}:6", "does not exist"),
    "as a subject": (body("The helper `scripts/sort.py` sorts."), f"L-11 {ENTRY}:5", "does not exist"),
    "in a list": (body("## Scripts\n\n- `scripts/sort.py`: sorts"), f"L-11 {ENTRY}:7", "does not exist"),
    "after a form": (body("# Skill\n\n# Plan: [Name]\n\n[a](references/a.md)"), f"L-09 {ENTRY}:9", "does not exist"),
    "run from a page": ({GUIDE: "Run `scripts/sort.py`.\n"}, f"L-11 {GUIDE}:1", "does not exist"),
    "above its usage": (body("**Use: scripts/b.py**\n```sh\npython scripts/b.py\n```"), f"L-11 {ENTRY}:5", "b.py"),
    "what makes a thing": (body("Generate a chart: `python scripts/chart.py`"), f"L-11 {ENTRY}:5", "chart.py"),
    "after a tagged sample": (body("<example>a</example>\n\n[a](gone.md)"), f"L-09 {ENTRY}:7", "gone.md"),
    "a tool that CI does not run": (
        {
            **body("Run `python tools/sort.py`."),
            "tools/sort.py": "",
            "CONTRIBUTING.md": "Run tools/lint.py, site/tools/sort.py.\n",
        },
        f"L-12 {ENTRY}:5",
        "not installed",
    ),
    "in its own folder": (body("```sh\ncd alpha\npython scripts/gone.py\n```"), f"L-11 {ENTRY}:7", "gone.py"),
    "another extension": (body("[a](references/guide.png)"), f"L-09 {ENTRY}:5", "unless you meant references/guide.md"),
    "no extension": (body("```sh\npython scripts/go a.csv\n```"), f"L-11 {ENTRY}:6", "scripts/go.py"),
    "wrong folder": (body("Run `python references/go.py`."), f"L-11 {ENTRY}:5", "scripts/go.py"),
    "variable": (body("Run `python {baseDir}/scripts/gone.py`."), f"L-11 {ENTRY}:5", "does not exist"),
    "link and its text": (body("[`references/list.md`](references/list.md)"), f"L-09 {ENTRY}:5", ""),
    "shared file": (
        {**body("Read [l](../../shared/l.md)"), "shared/l.md": ""},
        f"L-12 {ENTRY}:5",
        "not installed with the skill",
    ),
    "sibling's script": (body("Run `python ../beta/scripts/go.py`."), f"L-12 {ENTRY}:5", "beta"),
    "root path": (body("Read `skills/alpha/references/guide.md`."), f"L-12 {ENTRY}:5", "Write references/guide.md"),
    "home path": (
        body("Run `python ~/.claude/skills/alpha/scripts/go.py`, not `${CLAUDE_SKILL_DIR}/scripts/go.py`."),
        f"L-12 {ENTRY}:5",
        "installed",
    ),
    "dangling": (
        {**body("[o](old.md)"), "skills/alpha/old.md": Link("gone.md")},
        "L-13 skills/alpha/old.md",
        "gone.md",
    ),
    "leaving": ({"skills/alpha/up": Link("../../..")}, "L-13 skills/alpha/up", "outside"),
    "loop": ({"skills/alpha/loop": Link("loop")}, "L-13 skills/alpha/loop", ""),
    "dangling entry": ({"skills/gamma/SKILL.md": Link("gone.md")}, "L-13 skills/gamma/SKILL.md", ""),
    "ignored": (
        {**body("[n](notes.md)"), ".gitignore": "notes.md\n", "skills/alpha/notes.md": ""},
        f"L-19 {ENTRY}:5",
        "git ignores",
    ),
    "ignored folder": (
        {**body("Run `python scripts/lib/a.py`."), ".gitignore": "lib/\n", "skills/alpha/scripts/lib/a.py": ""},
        f"L-19 {ENTRY}:5",
        "git ignores",
    ),
    "LFS": ({**body("![m](map.png)"), "skills/alpha/map.png": LFS}, f"L-19 {ENTRY}:5", "LFS"),
    "an asset": (body("Use the template in `assets/page.html`."), f"L-11 {ENTRY}:5", ""),
    "ignored data": (
        {**body("Load `data/a.csv`."), "skills/alpha/data/a.csv": "", ".gitignore": "*.csv"},
        f"L-19 {ENTRY}:5",
        "",
    ),
    "a licence": (body("[l](LICENSE)"), f"L-09 {ENTRY}:5", ""),
    "not an address": (body("![l](logo@2x.png)"), f"L-09 {ENTRY}:5", ""),
    "ignored module": (
        {GO: "import rows\n", "skills/alpha/scripts/rows.py": "", ".gitignore": "rows.py"},
        f"L-19 {GO}:1",
        "rows",
    ),
    "ignored build": (
        {**body("Run `node dist/a.js`."), "skills/alpha/dist/a.js": "", ".gitignore": "dist/"},
        f"L-19 {ENTRY}:5",
        "",
    ),
}

QUIET = {
    "links that resolve": {
        **body(
            "[a](references/a%20b.md#x) [b]({baseDir}/references/guide.md) "
            "[c](https://example.com/x.md) [d](#top) [e](references)"
        ),
        "skills/alpha/references/a b.md": "[g](references/guide.md) [h](guide.md)\n",
    },
    "placeholders": body(
        "[a](url) [b](path/to/x.md) [c]({{file}}.md) [d](references/*.md) [e](/docs/x) [f](mailto:a@b.c)"
    ),
    "a template's links": {"skills/alpha/templates/page.md": "[a](gone.md)\n"},
    "not bundled": body("Pick `references/kind-*.md` or `references/<topic>.md`. Edit `src/main.py`. End with `\\`."),
    "a component": body('Use <Image src="logo.svg"> here.'),
    "code to copy": {"skills/alpha/references/server_reference.py": "from .settings import PORT\nimport torch\n"},
    "not links": body('<div><!-- a\n\n[a](gone.md) --></div>\n\n<img alt="a src=b.png"> [a](%OUT%/a.md)'),
    "a name with a space": {**body("Read `references/guide v2.md`."), "skills/alpha/references/guide v2.md": ""},
    "pages copied from elsewhere": {
        GUIDE: "[a](docs/source/cli.md) [b](../model_doc/vit)\n",
        "skills/alpha/CHANGELOG.md": "[a](gone.md)",
    },
    "a scaffold": {
        **complete_skill("template"),
        "template/SKILL.md": skill_text("[TODO]", body="[a](references/topic.md)"),
    },
    "a part laid out as a skill": {
        "skills/alpha/part/references/a.md": "Read `references/b.md`.",
        "skills/alpha/part/references/b.md": "",
    },
    "the user's repository": body("[t](.github/template.md) Delete `scripts/package-lock.json`."),
    "a sample with blocks of its own": body(
        "```markdown\n# Guide\n```sh\nmake\n```\n\n```\ntree\n```\n\n[a](docs/API.md), `references/b.md`\n```"
    ),
    "captions": body("### Page (`references/a.md`)\n\n```md\na\n```\n\n**File**: `scripts/b.py`\n```py\nb\n```"),
    "a file that the page shows": body("**Hook: scripts/b.js**\n\n```js\nb\n```\n\nRun `node scripts/b.js`."),
    "a script that the page shows": body("`scripts/b.sh`:\n```sh\n#!/bin/sh\n```\n\nRun `sh scripts/b.sh`."),
    "after a change of folder": body("```sh\ncd backend\npython scripts/backup.py\n```"),
    "a tagged sample": body("<template>\n\nSee [more](docs/more.md).\n\n</template>"),
    "a tool of the repository's CI": {
        **body("Run `python tools/lint.py`."),
        "tools/lint.py": "",
        ".github/workflows/ci.yml": "run: python tools/lint.py\n",
    },
    "a test to run in a clone": {**body("Run `python skills/alpha/tests/all.py`."), "skills/alpha/tests/all.py": ""},
    "how a page was made": {GUIDE: "> Auto-generated with `python skills/alpha/scripts/go.py`.\n"},
    "a scaffold with a mark": {
        **complete_skill("skills/_TEMPLATE"),
        "skills/_TEMPLATE/SKILL.md": skill_text("x", body="[a](a.md)"),
    },
    "a JavaScript module": {
        **body("```sh\nnode -e \"require('./scripts/rows')\"\nnode scripts/rows\n```"),
        "skills/alpha/scripts/rows.js": "",
    },
    "PowerShell": {**body("```powershell\n./scripts/go.ps1\n```"), "skills/alpha/scripts/go.ps1": "exit 0\n"},
    "a variable that the text sets": body('```sh\nSKILL_DIR="$X/scripts"\npython "$SKILL_DIR/go.py"\n```'),
    "a plugin without a manifest, in one that has": {
        ".claude-plugin/plugin.json": '{"name": "all"}',
        "README.md": None,
        **complete_skill("one/skills/gamma"),
        "one/skills/gamma/SKILL.md": skill_text("gamma", body="Read `references/shared.md`."),
        "one/references/shared.md": "",
    },
    "an unfenced form": body("# Skill\n\n# Onboarding: [Service]\n\nSee the [runbooks](./docs/runbooks/)."),
    "sample code": body("```js\nimport x from './scripts/gone.js'\n```"),
    "credited": {**body("See `references/own.md` in the beta skill."), "skills/beta/references/own.md": ""},
    "plugin root": {**body("Run `python ${CLAUDE_PLUGIN_ROOT}/tools/a.py`."), "tools/a.py": ""},
    "install step": body("```sh\ncp -r skills/alpha ~/.claude/skills/alpha\n```"),
    "linked shared file": {**body("[s](style.md)"), "skills/alpha/style.md": Link("../../style.md"), "style.md": ""},
    "linked entry": {ENTRY: Link("main.md"), "skills/alpha/main.md": skill_text()},
    "broken template": {"skills/alpha/templates/x.py": "def {{name}}():\n", "skills/alpha/tests/fixtures/y.py": "(\n"},
    "test imports": {"skills/alpha/tests/test_go.py": "import pytest\n"},
    "an ignored secret": {**body("The key is in `./.env`."), ".gitignore": ".env\n", "skills/alpha/.env": ""},
}


# Only the words say that these files need not exist.
ONLY_WORDS = {
    "outputs": body("Save the notes to `references/notes.md`.\n\n```sh\npython scripts/go.py -o templates/new.md\n```"),
    "examples": body("Split it up (e.g. `references/finance.md`). Use `references/local.md` if it exists."),
    "another checkout": body("Run `git clone x`, then `python scripts/train.py` in it."),
    "that skill's": body("Read the build skill's `references/list.md`."),
    "a file that the page has written": body("Create the script at `scripts/b.sh`.\n\nRun `sh scripts/b.sh`."),
    "another project's list": body("The shop project has these:\n\n| Script |\n|---|\n| `scripts/fill.sh` |"),
    "a list of examples": body("| Kind | Example |\n|---|---|\n| Relative | `references/list.md` |"),
    "files that were": {
        **body("Distilled from the retired\n`references/a.md`. Never publish raw `references/b.md`."),
        "skills/alpha/references/evolution-log.md": "- `references/c.md`\n",
        GUIDE: "Deleted:\n- `references/d.md`\n",
    },
}


@pytest.mark.parametrize("name", ONLY_WORDS)
def test_words_neither_hide_a_missing_file_nor_make_it_an_error(repo, name):
    audit = repo.write(ONLY_WORDS[name]).check()
    assert audit["exit"] == 0 and {f["criterion"] for f in audit["findings"] if f["level"] == "warning"} == {"L-11"}


@pytest.mark.parametrize("name", FIRING)
def test_fires(tmp_path, name):
    edits, place, says = FIRING[name]
    check_case(tmp_path, edits, [place], *ABOUT_PATHS, says=says)


@pytest.mark.parametrize("name", QUIET)
def test_is_quiet(tmp_path, name):
    check_case(tmp_path, QUIET[name], [], *ABOUT_PATHS, notes=False)


@pytest.mark.parametrize(
    ("text", "mend"),
    [
        ("Run `python scripts/go`.", body("Run `python scripts/go.py`.")),
        ("```sh\npython scripts/go\n```", body("```sh\npython scripts/go.py\n```")),
        ("See references/new.md.", {"skills/alpha/references/new.md": ""}),
        (
            "[a](references/new.md)",
            body("```\n[a](references/new.md)\n```\n[a](references/guide.md)".replace("](references/new.md)", "]")),
        ),
    ],
)
def test_evidence_survives_moved_lines_and_sees_the_mend(repo, text, mend):
    command = repo.write(body(text)).audit()["findings"][0]["evidence_cmd"]
    assert repo.write(body("\n\n" + text)).shell(command) == 0
    assert repo.write(mend).shell(command) != 0


def test_a_tracked_file_is_not_ignored(repo):
    repo.commit({**body("[n](notes.md)"), "skills/alpha/notes.md": ""}).commit({".gitignore": "*.md\n"})
    assert (places(repo.audit()), len(repo.audit()["skills"])) == ([], 2)
