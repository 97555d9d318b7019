"""Types the install commands of public repositories into the real hosts, and shows where `auditor hosts` is wrong.

Run it from tests/, as `python -m hosts.installs HOSTS CLONES`. Each host runs closed, and a clone stands in for its
remote address. Only Claude Code then starts a session, with hooks and servers off, to say which skills it has.
"""

import argparse
import json
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hosts.listings import PROGRAMS, entries_of, start

from auditor.collect.repository import collect
from auditor.judge.context import Context
from auditor.judge.hosts import load_hosts
from auditor.judge.loading.states import host_table
from auditor.model.config import Config
from auditor.model.hosts import RouteShown
from auditor.model.request import Request
from auditor.model.tables.routes import InstallCommand

REFUSAL = re.compile(r"\u2718|^(?:error|failed)\b|not found|No (?:valid |matching )?skills|Invalid agents", re.I | re.M)
NO_HOOKS_OR_SERVERS = ["--settings", '{"disableAllHooks": true}', "--strict-mcp-config"]
LISTS_OF_NAMES = ("slash_commands", "skills")
OF_EACH_SORT = 2


class Answer(NamedTuple):
    state: str
    # None where the host was not asked.
    skills: int | None = None


class Machine:
    def __init__(self, modules: Path, host: str, scratch: Path) -> None:
        self._modules, self._program = modules, PROGRAMS[host]
        self.project, self.home = scratch / "project", scratch / "home"
        self.project.mkdir()
        for path, text in self._program.get("home", {}).items():
            (self.home / path).parent.mkdir(parents=True, exist_ok=True)
            (self.home / path).write_text(text)

    def run(self, *arguments: str) -> str:
        run = start(self._program, self._modules, list(arguments), self.project, self.home, {})
        return run.output + run.errors

    def skills_of_plugins(self) -> int:
        """Those that the user can call or the model is shown. The host mixes other parts into both lists."""
        arguments = ["-p", "hello", "--output-format", "stream-json", "--verbose", *NO_HOOKS_OR_SERVERS]
        run = start(self._program, self._modules, arguments, self.project, self.home, self._program["unlimited"])
        events = [json.loads(line) for line in run.output.splitlines() if line.startswith("{")]
        typed, as_skills = ({name for each in events for name in each.get(key, ())} for key in LISTS_OF_NAMES)
        shown = {entry["name"].split()[0] for entry in entries_of(self._program, run)}
        folders = {plugin["name"]: Path(plugin["path"]) for each in events for plugin in each.get("plugins", ())}

        def is_a_skill(name: str) -> bool:
            plugin, _, own = name.partition(":")
            command = folders[plugin] / "commands" / f"{own.replace(':', '/')}.md"
            if any(folders[plugin].glob(f"workflows/{own}.*")):
                return False
            if not command.is_file():
                return name in as_skills or name not in typed
            # The model is not shown a command that is only for users, so it is a skill that has the name.
            return name in shown and "disable-model-invocation: true" in command.read_text("utf-8", "replace")

        return sum(is_a_skill(name) for name in as_skills | shown if ":" in name and name.split(":")[0] in folders)

    def skills_on_disk(self) -> int:
        return len({path.parent.name for top in (self.project, self.home) for path in top.glob(".*/skills/*/SKILL.md")})


def ask(modules: Path, clone: Path, row: InstallCommand) -> Answer:
    host = row.hosts[0]
    with tempfile.TemporaryDirectory() as scratch:
        machine = Machine(modules, host, Path(scratch))
        if row.does == "install_plugin":
            machine.run("plugin", "marketplace", "add", str(clone))
        output = machine.run(*arguments_of(row, clone))
        if "Could not resolve host" in output:
            return Answer("unknown")  # the entry's own source is an address
        if REFUSAL.search(output):
            return Answer("fails")
        if row.does == "add_skills":
            return Answer("works", machine.skills_on_disk())
        return Answer(
            "works", machine.skills_of_plugins() if (host, row.does) == ("claude", "install_plugin") else None
        )


def arguments_of(row: InstallCommand, clone: Path) -> list[str]:
    """The command with a local source, and with an answer to whatever the host would ask."""
    source = clone if "path" in row.options else clone / row.target
    words = [str(source) if row.target and word == row.operands[0] else word for word in row.words]
    if row.hosts == ["skills"]:
        words = ["add", *words[words.index(str(clone / row.target)) :], "--yes"]
        # `--all` would copy each skill for dozens of agents.
        words = [each for word in words for each in (["--skill", "*"] if word == "--all" else [word])]
        words += ["--skill", *row.options["skills"]] if "skills" in row.options else []
        return words + ([] if "agents" in row.options else ["--agent", "claude-code"])
    words = [words[0][1:], *words[1:]] if words[0].startswith("/") else words[1:]
    return words + ["--consent"] * (row.hosts == ["gemini"])


def questions(clone: Path) -> Iterator[tuple[InstallCommand, RouteShown]]:
    """A few commands of each form and outcome. An address's own format cannot be tried with a clone in its place."""
    request = Request(root=str(clone), isolated=True, gates=False, house_rules=False)
    facts = collect(request)
    routes = {(r.path, r.line, r.command): r for r in host_table(Context(facts, Config(), request)).routes}
    asked, seen = Counter[tuple[str, ...]](), set()
    for row in facts.rows(InstallCommand):
        route = routes.get((row.path, row.line, row.command))
        form = load_hosts()[row.hosts[0]].install.commands[row.form] if row.form else None
        if not route or not form or route.state == "unknown" or form.in_place or row.command in seen:
            continue
        sort = (*row.hosts, row.form, route.state, *row.options)
        # A clone has no other branch, and no tag.
        if asked[sort] < OF_EACH_SORT and "--ref" not in row.words and re.fullmatch(form.sources, row.operands[0]):
            asked[sort] += 1
            seen.add(row.command)
            yield row, route


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hosts", type=Path, help="the folder in which the hosts are installed")
    parser.add_argument("clones", type=Path, help="a folder of clones, each with its origin")
    args = parser.parse_args()
    agreed, asked = Counter[str](), Counter[str]()
    for clone in sorted(path.resolve() for path in args.clones.iterdir()):
        for row, route in questions(clone):
            answer = ask(args.hosts.resolve() / "node_modules", clone, row)
            if answer.state == "unknown":
                continue
            pairs: dict[str, tuple[object, object]] = {f"state `{answer.state}`": (route.state, answer.state)}
            if answer.skills is not None:
                pairs["numbers of skills"] = len(route.skills), answer.skills
            for what, (ours, theirs) in pairs.items():
                asked[what] += 1
                agreed[what] += ours == theirs
                if ours != theirs:
                    print(f"{clone.name} {row.path}:{row.line}: {row.command}: we say {ours}, not {theirs}", flush=True)
    print("\n".join(f"{what}: {agreed[what]} of {asked[what]} agree" for what in sorted(asked)))
    return int(agreed != asked)


if __name__ == "__main__":
    sys.exit(main())
