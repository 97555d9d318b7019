"""Holds `auditor installed` against what the hosts list on each of the layouts."""

import json
import re
import tempfile
from pathlib import Path

from hosts.layouts import GEMINI, LAYOUTS, Layout
from hosts.listings import PROGRAMS, entries_of, start
from repositories import Link, Repository

from auditor.judge.hosts import load_hosts

RECORD = Path(__file__).with_name("layouts.json")
_PLACE = re.compile(r'@[^\s"]+')


def lay_out(layout: Layout, top: Path) -> Repository:
    machine = Repository(top)
    usual = {"home/.gemini/settings.json": GEMINI, "home/.codex/config.toml": "", f"{layout.start}/.keep": ""}
    for path, content in (usual | layout.files).items():
        text = content if isinstance(content, str) else json.dumps(content)
        # Gemini CLI's overrides start with a slash, even before a drive.
        text = text.replace("!$TOP", "!/" + top.as_posix().lstrip("/")).replace("$TOP", top.as_posix())
        machine.write({path: Link(text) if isinstance(content, Link) else text})
    machine.git("init", "-q", "work")
    return machine


def environment(layout: Layout, top: Path) -> dict[str, str]:
    """Without the variables by which the developer has moved a host's folders."""
    named = re.findall(
        r"\b[A-Z]+_[A-Z_]+\b", " ".join(repr((host.machine, host.locks)) for host in load_hosts().values())
    )
    own = {name: value.replace("$TOP", top.as_posix()) for name, value in layout.variables.items()}
    return dict.fromkeys(named, "") | own | dict.fromkeys(("HOME", "USERPROFILE"), str(top / "home"))


def _entry(name: str, description: str) -> str:
    place = _PLACE.match(description)
    return name + (place[0] if place else "@built-in" if description else "")


def predicted(layout: Layout, machine: Repository) -> dict[str, list[str]]:
    window = ["--window", "200000"] * layout.small_window
    arguments = ["installed", layout.start, "--hosts", layout.hosts.replace(" ", ","), *window]
    listings = {}
    for id, host in machine.json(*arguments, env=environment(layout, machine.root))["hosts"].items():
        entries = []
        for skill in (each for each in host["skills"] if each["state"] in ("listed", "name_only")):
            text = _PLACE.findall(Path(skill["path"]).read_text("utf-8"))[0] if skill["path"] else "its own"
            is_described = skill["state"] == "listed" and load_hosts()[id].listing.descriptions
            entries.append(_entry(skill["name"], text if is_described else ""))
        listings[id] = sorted(entries)
    return listings


def listed(layout: Layout, top: Path, id: str, modules: Path) -> list[str]:
    program, variables = PROGRAMS[id], {name: value for name, value in environment(layout, top).items() if value}
    installs = [line.replace("$PLUGIN", name) for name in layout.installs for line in program["install"]]
    commands = [line.replace("$SHOP", str(top / "shop")).split() for line in dict.fromkeys(installs)]
    commands.append(program.get("usual", program["arguments"]) + (program["window"] if layout.small_window else []))
    *_, run = [start(program, modules, each, top / layout.start, top / "home", variables) for each in commands]
    return sorted(_entry(each["name"].split(" (")[0], each["description"] or "") for each in entries_of(program, run))


def ask_layouts(modules: Path, *, write: bool) -> bool:
    """Prints each listing that `auditor installed` gets wrong, and says whether there was one."""
    answers: dict[str, dict[str, str]] = {}
    agreed = []
    for name, layout in LAYOUTS.items():
        for id in layout.hosts.split():
            with tempfile.TemporaryDirectory() as scratch:
                machine = lay_out(layout, Path(scratch).resolve() / "top")
                real = listed(layout, machine.root, id, modules)
                ours = predicted(layout, machine)[id]
            agreed.append(ours == real)
            if ours != real:
                print(f"{name}, {id}: only it lists {sorted({*real} - {*ours})}; only we {sorted({*ours} - {*real})}")
            if not layout.installs:
                answers.setdefault(name, {})[id] = " ".join(real)
    print(f"`auditor installed` agrees with {sum(agreed)} of {len(agreed)} listings.")
    if write:
        RECORD.write_text(json.dumps(answers, indent=1) + "\n", "utf-8")
    return not all(agreed)
