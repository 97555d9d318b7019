"""L-01 to L-20, each case with its evidence run before and after the mend."""

import pytest
from repositories import (
    ENTRY,
    GO,
    GUIDE,
    MARKET,
    Executable,
    Link,
    body,
    check_case,
    complete_skill,
    described,
    marketplace,
    places,
    skill_text,
)

SH = "skills/alpha/scripts/go.sh"
LFS = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12345\n"


def keys(extra):
    return described("Sorts.", extra + "\n")


def named(name):
    return {ENTRY: skill_text(name)}


FIRING = {
    "colon": (described("Sorts. Modes: two"), f"L-01 {ENTRY}:3", "Quote the description"),
    "open quote": (described('"Sorts.', "x: 1\n"), f"L-01 {ENTRY}:3", "invalid YAML"),
    "not first": ({ENTRY: "<!-- a -->\n" + skill_text()}, f"L-01 {ENTRY}:1", "comes before"),
    "blank line first": ({ENTRY: "\n" + skill_text()}, f"L-01 {ENTRY}:1", "comes before"),
    "absent": ({ENTRY: "# Alpha\n"}, f"L-01 {ENTRY}:1", "no frontmatter"),
    "empty file": ({ENTRY: ""}, f"L-01 {ENTRY}", "no frontmatter"),
    "unclosed": ({ENTRY: "---\nname: alpha\n--- x\n"}, f"L-01 {ENTRY}:1", "never closed"),
    "a list": ({ENTRY: "---\n- a\n---\n"}, f"L-01 {ENTRY}:1", "not a mapping"),
    "duplicate": (keys("description: Again."), f"L-01 {ENTRY}:4", "twice"),
    "Latin-1": ({ENTRY: skill_text(description="Café").encode("latin-1")}, f"L-01 {ENTRY}", "UTF-8"),
    "UTF-16": ({ENTRY: skill_text().encode("utf-16")}, f"L-01 {ENTRY}", "UTF-16"),
    "link as text": ({ENTRY: "../beta/SKILL.md"}, f"L-01 {ENTRY}:1", "symbolic link checked out as text"),
    "mark": ({ENTRY: "\ufeff" + skill_text()}, f"L-02 {ENTRY}", "byte order mark"),
    "no description": ({ENTRY: "---\nname: alpha\n---\n"}, f"L-03 {ENTRY}", "no description"),
    "misspelt description": ({ENTRY: "---\nname: alpha\ndescripton: x\n---\n"}, f"L-03 {ENTRY}:3", "Rename descripton"),
    "blank description": (described('" "'), f"L-03 {ENTRY}:3", "empty"),
    "name is a list": (named("[alpha]"), f"L-03 {ENTRY}:2", "list"),
    "hint": (keys("argument-hint: [file]"), f"L-04 {ENTRY}:4", "quoted"),
    "underscore": (keys("allowed_tools: Read"), f"L-04 {ENTRY}:4", "allowed-tools"),
    "one slip": (keys("compatability: any"), f"L-04 {ENTRY}:4", "compatibility"),
    "long compatibility": (keys("compatibility: " + "a" * 501), f"L-04 {ENTRY}:4", "501"),
    "metadata": (keys("metadata: none"), f"L-04 {ENTRY}:4", "mapping"),
    "other name": (named("gamma"), f"L-05 {ENTRY}:2", "folder"),
    "capitals": (named("Alpha"), f"L-05 {ENTRY}:2", "capitals"),
    "hyphens": (named("al--pha"), f"L-05 {ENTRY}:2", "hyphen"),
    "comment": (described("Closes ticket #7 at once."), f"L-07 {ENTRY}:3", "#7 at once"),
    "entry case": ({ENTRY: None, "skills/alpha/skill.md": skill_text()}, "L-08 skills/alpha/skill.md", "SKILL.md"),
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
    "an escape in a field": ({GO: """x = f"{'\\n'.join([])}"\nimport lxml\n"""}, f"L-16 {GO}:2", "lxml"),
    "an escape in code": ({GO: """x = 1\ny = f"{x\\n}"\n"""}, f"L-14 {GO}:2", ""),
    "no extension": (body("```sh\npython scripts/go a.csv\n```"), f"L-11 {ENTRY}:6", "scripts/go.py"),
    "wrong folder": (body("Run `python references/go.py`."), f"L-11 {ENTRY}:5", "scripts/go.py"),
    "variable": (body("Run `python {baseDir}/scripts/gone.py`."), f"L-11 {ENTRY}:5", "does not exist"),
    "link and its text": (body("[`references/list.md`](references/list.md)"), f"L-09 {ENTRY}:5", ""),
    "shared file": ({**body("[l](../../shared/l.md)"), "shared/l.md": ""}, f"L-12 {ENTRY}:5", "in no skill"),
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
    "syntax": ({GO: "print(1)\ndef broken(:\n"}, f"L-14 {GO}:2", ""),
    "syntax after newer syntax": ({GO: "type A = int\n\nprint 'a'\n"}, f"L-14 {GO}:3", ""),
    "syntax far below the imports": (
        {GO: "import os\ndef f():\n" + "    pass\n" * 50 + "x = (\n"},
        f"L-14 {GO}:53",
        "",
    ),
    "sibling's module": (
        {GO: "import row_tools\n", "skills/beta/scripts/row_tools.py": ""},
        f"L-15 {GO}:1",
        "skills/beta",
    ),
    "relative": ({GO: "from .gone import x\n"}, f"L-15 {GO}:1", ".gone"),
    "undeclared": (
        {GO: "import json\nimport lxml.etree\nimport lxml\n", "skills/alpha/z.py": "import lxml\n"},
        f"L-16 {GO}:2",
        "lxml",
    ),
    "distribution": ({GO: "def f():\n" + "    pass\n" * 9 + "def g(): import cv2\n"}, f"L-16 {GO}:11", "opencv-python"),
    "in newer syntax": (
        {GO: '"""import lxm"""\ntype A = int\ntry:\n    import bs4\nexcept ImportError:\n    pass\nimport yaml\n'},
        f"L-16 {GO}:7",
        "PyYAML",
    ),
    "a package, not the sibling's": ({GO: "import pptx\n", "skills/beta/pptx.py": ""}, f"L-16 {GO}:1", "python-pptx"),
    "CR": ({SH: Executable("#!/bin/sh\r\nexit 0\r\n")}, f"L-17 {SH}:1", "CR"),
    "no bit": ({**body("```sh\n./scripts/go.sh now\n```"), SH: "#!/bin/sh\n"}, f"L-17 {SH}", "chmod +x"),
    "missing skill": (
        marketplace({"source": "./", "skills": ["./skills", "./skills/gone"]}),
        f"L-18 {MARKET}:12",
        "./skills/gone",
    ),
    "a file for a folder": (
        marketplace({"source": "./", "skills": ["./skills/beta", f"./{ENTRY}"]}),
        f"L-18 {MARKET}:12",
        "is a file",
    ),
    "plugins is a number": (
        {MARKET: '{"name": "m", "owner": {"name": "o"}, "plugins": 3}'},
        f"L-18 {MARKET}:1",
        "a list",
    ),
    "trailing comma": (
        {".claude-plugin/plugin.json": '{\n"name": "p",\n}'},
        "L-18 .claude-plugin/plugin.json:3",
        "JSON",
    ),
    "stale index": ({"README.md": "skills/alpha skills/beta\n[g](skills/gone/)\n"}, "L-18 README.md:2", "skills/gone/"),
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
    "a tag": (described("!important rows"), f"L-01 {ENTRY}:3", "tag"),
    "a mark and nothing else": ({ENTRY: "\ufeff# Alpha\n"}, f"L-01 {ENTRY}:1", "no frontmatter"),
    "an asset": (body("Use the template in `assets/page.html`."), f"L-11 {ENTRY}:5", ""),
    "ignored data": (
        {**body("Load `data/a.csv`."), "skills/alpha/data/a.csv": "", ".gitignore": "*.csv"},
        f"L-19 {ENTRY}:5",
        "",
    ),
    "a lone CR": ({GO: "x = 1\ry = 2\rimport numpy\r"}, f"L-16 {GO}:1", "numpy"),
    "a script in UTF-16": ({GO: "x = 1\n".encode("utf-16")}, f"L-14 {GO}", ""),
    "a licence": (body("[l](LICENSE)"), f"L-09 {ENTRY}:5", ""),
    "not an address": (body("![l](logo@2x.png)"), f"L-09 {ENTRY}:5", ""),
    "after a cd": ({**body("```sh\ncd scripts && ./go.sh\n```"), SH: "#!/bin/sh\n"}, f"L-17 {SH}", ""),
    "a sibling's scripts": (
        {GO: "from scripts.util import x\n", "skills/beta/scripts/util.py": ""},
        f"L-15 {GO}:1",
        "scripts.util",
    ),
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
    "a folder with no skill": (
        {**marketplace({"source": "./", "skills": ["./skills", "./skills/x"]}), "skills/x/a.md": ""},
        f"L-18 {MARKET}:12",
        "",
    ),
    "large prompt": ({"AGENTS.md": "a" * 32769, "CLAUDE.md": Link("AGENTS.md")}, "L-20 AGENTS.md", "32769"),
}

QUIET = {
    "legal keys": described(
        '"Closes #7: C# rows"', "user-invocable: false\nmetadata: {a: b}\ncategory: x\nmodels: y\n"
    ),
    "fence with spaces": {ENTRY: skill_text().replace("---\n", "--- \n")},
    "names": {
        **complete_skill("skills/no"),
        **complete_skill("skills/2048"),
        **complete_skill("skills/हिन्दी"),
        "README.md": None,
    },
    "nested name": {**complete_skill("skills/alpha/inner"), "skills/alpha/inner/SKILL.md": skill_text("beta")},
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
    "outputs": body("Save the notes to `references/notes.md`.\n\n```sh\npython scripts/go.py -o templates/new.md\n```"),
    "examples": body("Split it up (e.g. `references/finance.md`). Use `references/local.md` if it exists."),
    "another checkout": body("Run `git clone x`, then `python scripts/train.py` in it."),
    "that skill's": body("Read the build skill's `references/list.md`."),
    "a component": body('Use <Image src="logo.svg"> here.'),
    "code to copy": {"skills/alpha/references/server_reference.py": "from .settings import PORT\nimport torch\n"},
    "not links": body('<div><!-- a\n\n[a](gone.md) --></div>\n\n<img alt="a src=b.png"> [a](%OUT%/a.md)'),
    "a name with a space": {**body("Read `references/guide v2.md`."), "skills/alpha/references/guide v2.md": ""},
    "a merge key": {ENTRY: "---\nbase: &b {description: Sorts.}\nname: alpha\n<<: *b\n---\n"},
    "a namespace package": {GO: "import google.protobuf\n", "skills/alpha/requirements.txt": "protobuf\n"},
    "a declared encoding": {GO: "# coding: latin-1\nx = 'é'\n".encode("latin-1")},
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
    "comes with a declared package": {**body("Needs boto3."), GO: "import botocore\n"},
    "a sample with blocks of its own": body(
        "```markdown\n# Guide\n```sh\nmake\n```\n\n```\ntree\n```\n\n[a](docs/API.md), `references/b.md`\n```"
    ),
    "captions": body("### Page (`references/a.md`)\n\n```md\na\n```\n\n**File**: `scripts/b.py`\n```py\nb\n```"),
    "a JavaScript module": {
        **body("```sh\nnode -e \"require('./scripts/rows')\"\nnode scripts/rows\n```"),
        "skills/alpha/scripts/rows.js": "",
    },
    "PowerShell": {**body("```powershell\n./scripts/go.ps1\n```"), "skills/alpha/scripts/go.ps1": "exit 0\n"},
    "a bridge's modules": {**body("Needs uno."), GO: "from com.sun.star.util import Date\n"},
    "another project's list": body("The shop project has these:\n\n| Script |\n|---|\n| `scripts/fill.sh` |"),
    "a list of examples": body("| Kind | Example |\n|---|---|\n| Relative | `references/list.md` |"),
    "files that were": {
        **body("Distilled from the retired\n`references/a.md`. Never publish raw `references/b.md`."),
        "skills/alpha/references/evolution-log.md": "- `references/c.md`\n",
        GUIDE: "Deleted:\n- `references/d.md`\n",
    },
    "a variable that the text sets": body('```sh\nSKILL_DIR="$X/scripts"\npython "$SKILL_DIR/go.py"\n```'),
    "a plugin without a manifest, in one that has": {
        ".claude-plugin/plugin.json": '{"name": "all"}',
        "README.md": None,
        **complete_skill("one/skills/gamma"),
        "one/skills/gamma/SKILL.md": skill_text("gamma", body="Read `references/shared.md`."),
        "one/references/shared.md": "",
    },
    "a product's name": {**body("Needs OpenCV and BeautifulSoup."), GO: "import cv2, bs4\n"},
    "an unfenced form": body("# Skill\n\n# Onboarding: [Service]\n\nSee the [runbooks](./docs/runbooks/)."),
    "a page's origin": {GUIDE: "This page comes from `scripts/split.ts`.\n\nIncorrect:\n```sh\nsh scripts/old.sh\n```"},
    "sample code": body("```js\nimport x from './scripts/gone.js'\n```"),
    "credited": {**body("See `references/own.md` in the beta skill."), "skills/beta/references/own.md": ""},
    "plugin root": {**body("Run `python ${CLAUDE_PLUGIN_ROOT}/tools/a.py`."), "tools/a.py": ""},
    "install step": body("```sh\ncp -r skills/alpha ~/.claude/skills/alpha\n```"),
    "linked shared file": {**body("[s](style.md)"), "skills/alpha/style.md": Link("../../style.md"), "style.md": ""},
    "linked entry": {ENTRY: Link("main.md"), "skills/alpha/main.md": skill_text()},
    "newer Python": {GO: 'type Rows = list[str]\nprint(f"{"a"}")\n'},
    "broken template": {"skills/alpha/templates/x.py": "def {{name}}():\n", "skills/alpha/tests/fixtures/y.py": "(\n"},
    "standard modules of any Python": {
        GO: "import distutils, imp, tomllib, annotationlib\nfrom __future__ import annotations\n"
    },
    "declared and guarded": {
        GO: (
            '# /// script\n# dependencies = ["PyYAML>=6"]\n# ///\nimport yaml\n'
            "try:\n    import lxml\nexcept ImportError:\n    pass\n"
        )
    },
    "mentioned": {**body("Needs Pillow."), GO: "from PIL import Image\n"},
    "own modules": {
        GO: "import lib.rows\nfrom . import near\n",
        "skills/alpha/lib/rows.py": "",
        "skills/alpha/scripts/near.py": "",
    },
    "test imports": {"skills/alpha/tests/test_go.py": "import pytest\n"},
    "through sh": {**body("Run `sh scripts/go.sh`, or `bash ./scripts/go.sh`."), SH: "#!/bin/sh\n"},
    "a quoted path": {**body('Its path is `"${CLAUDE_SKILL_DIR}/scripts/go.sh"`.'), SH: "#!/bin/sh\n"},
    "CR through python": {GO: "#!/usr/bin/env python3\r\nprint(1)\r\n"},
    "told to chmod": {**body("```sh\nchmod +x scripts/go.sh\n./scripts/go.sh\n```"), SH: "#!/bin/sh\n"},
    "an ignored secret": {**body("The key is in `./.env`."), ".gitignore": ".env\n", "skills/alpha/.env": ""},
    "manifest with a mark": {MARKET: "\ufeff" + marketplace({"source": "./"})[MARKET]},
    "prompt at the limit": {"AGENTS.md": "a" * 32768},
}


@pytest.mark.parametrize("name", FIRING)
def test_fires(tmp_path, name):
    edits, place, says = FIRING[name]
    check_case(tmp_path, edits, [place], says=says)


@pytest.mark.parametrize("name", QUIET)
def test_is_quiet(tmp_path, name):
    check_case(tmp_path, QUIET[name], [])


def test_a_mark_hides_nothing_else(tmp_path):
    check_case(tmp_path, {ENTRY: "\ufeff" + skill_text(description="a" * 501)}, [f"L-02 {ENTRY}", f"C-04 {ENTRY}:3"])


@pytest.mark.parametrize("scope", [[], ["--skills", "skills/two/gamma"]])
def test_one_name_twice(tmp_path, scope):
    edits = complete_skill("skills/one/gamma") | complete_skill("skills/two/gamma") | {"README.md": None}
    audit = check_case(tmp_path, edits, ["L-06 skills/two/gamma/SKILL.md:2"], *scope, mend={"skills/one": None})
    assert audit["findings"][0]["anchor"] == "[REPO:skills/two/gamma/SKILL.md:2]"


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


def test_a_carriage_return_that_only_the_checkout_has(repo):
    repo.commit({SH: Executable("#!/bin/sh\n")}).write({SH: Executable("#!/bin/sh\r\n")})
    assert places(repo.audit()) == []


def test_a_tracked_file_is_not_ignored(repo):
    repo.commit({**body("[n](notes.md)"), "skills/alpha/notes.md": ""}).commit({".gitignore": "*.md\n"})
    assert (places(repo.audit()), len(repo.audit()["skills"])) == ([], 2)
