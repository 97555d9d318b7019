"""Follows the advice of `auditor installed` with the real hosts. Run it from tests/, with the hosts' folder.

Git takes a local repository for the marketplace's address, so each host clones it as it would a remote one.
"""

import shlex
import sys
import tempfile
from pathlib import Path

from hosts.layouts import Layout, plugin, shop, skill
from hosts.listings import PROGRAMS, entries_of, start
from hosts.machines import environment, lay_out

ADDRESS = "https://git.invalid/us/shop.git"
NAMES = ("bumped", "changed", "kept")
# What we say of those plugins once the clone is refreshed. A refresh by Codex updates its plugins too.
EXPECTED = {
    "claude": ["available", "stuck", "current"],
    "codex": ["current", "current", "current"],
    "copilot": ["available", "available", "current"],
}


class Trial:
    def __init__(self, host, modules, top):
        self.host, self.modules, self.top = host, modules, top
        files = shop(*({"name": name} for name in NAMES))
        for name in NAMES:
            files |= plugin(f"shop/{name}", name)
        files["home/.gitconfig"] = f'[url "file://$TOP/shop"]\ninsteadOf = {ADDRESS}\n'
        self.machine = lay_out(Layout(files), top)
        self.machine.git("init", "-q", "shop")

    def publish(self):
        self.machine.git("-C", "shop", "add", ".")
        self.machine.git("-C", "shop", "-c", "user.name=us", "-c", "user.email=us@git.invalid", "commit", "-qm", "new")

    def start(self, arguments):
        return start(PROGRAMS[self.host], self.modules, arguments, self.top / "work", self.top / "home", {})

    def follow(self, advice):
        for command in filter(None, advice.split(" && ")):
            self.start(shlex.split(command)[1:])

    def plugins(self):
        answer = self.machine.json("installed", "work", "--hosts", self.host, env=environment(Layout({}), self.top))
        return answer["hosts"][self.host]["plugins"]

    def descriptions(self):
        program = PROGRAMS[self.host]
        return [each["description"] or "" for each in entries_of(program, self.start(program["arguments"]))]


def misses(trial):
    trial.publish()
    installs = (line.replace("$PLUGIN", name) for name in NAMES for line in PROGRAMS[trial.host]["install"])
    for line in dict.fromkeys(installs):
        trial.start(line.replace("$SHOP", ADDRESS).split())
    trial.machine.write({"shop/bumped/.claude-plugin/plugin.json": '{"name": "bumped", "version": "1.1.0"}'})
    trial.machine.write(skill("shop/bumped/skills/new-bumped") | skill("shop/changed/skills/new-changed"))
    trial.publish()
    trial.follow(trial.plugins()[0]["refresh"])
    plugins = trial.plugins()
    if (said := [each["update"] for each in plugins]) != EXPECTED[trial.host]:
        yield f"we say {said}"
    for each in plugins:
        trial.follow(each["remedy"])
    if sum("/new-" in text for text in trial.descriptions()) != 2:
        yield "the remedies did not bring both updates"
    if (said := {each["update"] for each in trial.plugins()}) != {"current"}:
        yield f"after the remedies we say {said}"


if __name__ == "__main__":
    found = []
    for host in EXPECTED:
        with tempfile.TemporaryDirectory() as scratch:
            trial = Trial(host, Path(sys.argv[1], "node_modules"), Path(scratch).resolve() / "top")
            found += [f"{host}: {miss}" for miss in misses(trial)]
    print(*found, f"Advice on updates that a host did not bear out: {len(found)}.", sep="\n")
    sys.exit(bool(found))
