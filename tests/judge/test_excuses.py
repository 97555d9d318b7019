"""What accounts for a missing file or a conflict marker reaches no further than its reason."""

import json

import pytest
from repositories import ENTRY, GUIDE, body

MARKERS = "<<<<<<< HEAD\na = 1\n=======\na = 2\n>>>>>>> main\n"
SHELL = "skills/alpha/scripts/go.sh"

# The edits, and why their one path is set aside, if it is.
PATHS = {
    "an ignored page": (
        body("It has `notes/mine.md`.") | {".gitignore": "mine.md\n", "skills/alpha/notes/mine.md": ""},
        "",
    ),
    "ignored data that must be read": (
        body("Read `data/rows.csv`.") | {".gitignore": "rows.csv\n", "skills/alpha/data/rows.csv": ""},
        "",
    ),
    "ignored data that is only named": (
        body("It has `data/rows.csv`.") | {".gitignore": "rows.csv\n", "skills/alpha/data/rows.csv": ""},
        "local_state",
    ),
    "a lock file": (body("Read `scripts/package-lock.json`."), "local_state"),
    "what git would ignore": (body("Read `scripts/rows.json`.") | {".gitignore": "rows.json\n"}, "made_later"),
    "a variable that is set": (body("```sh\nSKILL_DIR=..\npython $SKILL_DIR/tools/a.py\n```"), "variable_is_set"),
    "a variable that is not set": (body("```sh\npython $SKILL_DIR/tools/a.py\n```"), ""),
    "another extension": (
        body("```sh\nnode scripts/rows.mjs\n```") | {"skills/alpha/scripts/rows.js": ""},
        "",
    ),
    "a link to what a command makes": (body("```sh\nsort -o out.md\n```\n[a](new/out.md)"), "made_by_a_command"),
    "a link into a folder that is there": (
        body("```sh\nsort -o out.md\n```\n[a](own/out.md)") | {"skills/alpha/own/a.md": ""},
        "",
    ),
    "a link in words for the agent to write": (body('End with "From [a](pages/rows.md)."'), "quoted"),
    "a link after quoted words": (body('For "rows" see [a](pages/rows.md), not "all".'), ""),
    "a link out of the skill": (body("```sh\nsort -o out.md\n```\n[a](../new/out.md)"), ""),
    "a deep link in a copied page": ({GUIDE: "[a](api/v1/rows.md)\n"}, "copied_page"),
    "a shallow link": ({GUIDE: "[a](api/rows.md)\n"}, ""),
    "a deep link into a folder that is there": (
        {GUIDE: "[a](api/v1/rows.md)\n", "skills/alpha/references/api/a.md": ""},
        "",
    ),
}


@pytest.mark.parametrize("name", PATHS)
def test_a_path_is_set_aside_only_for_its_reason(repo, name):
    edits, reason = PATHS[name]
    rows = json.loads(repo.commit(edits).run("collect").stdout)["references"]
    assert [row.get("set_aside", "") for row in rows] == [reason]


@pytest.mark.parametrize(
    ("edits", "path"),
    [
        (body(f"Merge the rows.\n\n{MARKERS}"), ENTRY),
        (body(f"```\n{MARKERS}```"), ENTRY),
        ({SHELL: MARKERS}, SHELL),
        ({".claude-plugin/plugin.json": '{"name": "rows"}', "hooks/stop.js": MARKERS}, "hooks/stop.js"),
        ({SHELL: f"# Shows a conflict\ncat <<END\n{MARKERS}END\n"}, None),
    ],
)
def test_a_marker_is_only_shown_where_it_is_quoted_and_the_topic(repo, edits, path):
    findings = repo.write(edits).check("--select", "I-05")["findings"]
    assert [finding["path"] for finding in findings] == ([path] if path else [])
