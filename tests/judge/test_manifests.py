"""Manifests and what they list, each case with its evidence run before and after the mend."""

import pytest
from repositories import (
    ENTRY,
    MARKET,
    check_case,
    marketplace,
)

FIRING = {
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
    "a folder with no skill": (
        {**marketplace({"source": "./", "skills": ["./skills", "./skills/x"]}), "skills/x/a.md": ""},
        f"L-18 {MARKET}:12",
        "",
    ),
}

QUIET = {
    "manifest with a mark": {MARKET: "\ufeff" + marketplace({"source": "./"})[MARKET]},
}


@pytest.mark.parametrize("name", FIRING)
def test_fires(tmp_path, name):
    edits, place, says = FIRING[name]
    check_case(tmp_path, edits, [place], says=says)


@pytest.mark.parametrize("name", QUIET)
def test_is_quiet(tmp_path, name):
    check_case(tmp_path, QUIET[name], [])
