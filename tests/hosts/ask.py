"""Installs the hosts of rules/hosts/, asks them about the variants and the layouts, and shows what has changed.

Needs Linux on x64, npm, node 22, `unshare` and `ip`. Run it from tests/, as `python -m hosts.ask`.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hosts.agreement import compare
from hosts.answers import Answers, read_answers, recorded_variants, write_answers
from hosts.listings import PROGRAMS, ask
from hosts.machines import ask_layouts
from hosts.mutations import SHAPES, mutations, shapes_in
from hosts.variants import Variant

from auditor.judge.hosts import load_hosts

CHECKOUT = Path(__file__).resolve().parents[2]
SEARCH_PATH = os.environ["PATH"] + ":/usr/sbin:/sbin"


def check_tools() -> None:
    if missing := [tool for tool in ("npm", "node", "unshare", "ip") if not shutil.which(tool, path=SEARCH_PATH)]:
        sys.exit(f"not installed: {', '.join(missing)}")
    version = subprocess.run(["node", "--version"], capture_output=True, text=True, check=True).stdout.strip()
    if int(version[1:].partition(".")[0]) < 22:
        sys.exit(f"the hosts need node 22 or later on PATH, not {version}")


def install(folder: Path) -> Path:
    if folder.resolve().is_relative_to(CHECKOUT):
        sys.exit(f"{folder}: install the hosts outside the checkout")
    modules = folder.resolve() / "node_modules"
    wanted = {host.package: host.version for host in load_hosts().values()}
    if missing := [f"{name}@{version}" for name, version in wanted.items() if _version(modules / name) != version]:
        folder.mkdir(parents=True, exist_ok=True)
        # An install script would be the host's code running outside the sandbox.
        flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--save-exact"]
        subprocess.run(["npm", "install", "--prefix", folder, *flags, *missing], check=True)
    return modules


def _version(package: Path) -> str | None:
    manifest = package / "package.json"
    return json.loads(manifest.read_text("utf-8"))["version"] if manifest.exists() else None


def ask_all(modules: Path, variants: list[Variant]) -> Answers:
    with ThreadPoolExecutor(2) as pool:
        shown = dict(zip(PROGRAMS, pool.map(lambda host: ask(host, modules, variants), PROGRAMS), strict=True))
    return {v.name: {host: shown[host][v.name] for host in shown if v.name in shown[host]} for v in variants}


def changes(before: Answers, after: Answers) -> list[str]:
    lines = [f"{name}: new" for name in after if name not in before]
    lines += [f"{name}: gone" for name in before if name not in after]
    for name in filter(before.__contains__, after):
        for host in PROGRAMS:
            was, now = before[name].get(host), after[name].get(host)
            if was != now:
                lines.append(f"{name}, {host}: was {was!r:.70}, is {now!r:.70}")
    return lines


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--into", type=Path, default=Path.home() / ".cache/auditor-hosts", help="where to install")
    parser.add_argument("--write", action="store_true", help="record the answers")
    parser.add_argument("--unseen", type=int, metavar="SEED", help="ask about 400 new mutations instead")
    parser.add_argument("--shapes", type=Path, metavar="FOLDER", help="with --unseen: mutate the skills under FOLDER")
    parser.add_argument("--layouts", action="store_true", help="ask only about the layouts of a user's machine")
    args = parser.parse_args()
    check_tools()
    modules = install(args.into)
    has_missed = args.unseen is None and ask_layouts(modules, write=args.write)
    if args.layouts:
        return int(has_missed)
    if args.unseen is None:
        variants = recorded_variants()
    else:
        variants = mutations(args.unseen, 400, shapes_in(args.shapes) if args.shapes else SHAPES)
    answers = ask_all(modules, variants)
    with tempfile.TemporaryDirectory() as scratch:
        agreement = compare(Path(scratch), variants, answers)
    for (name, host), miss in agreement.misses.items():
        print(f"{name}, {host}: {miss}")
    print(f"`auditor hosts` agrees with {agreement.total - len(agreement.misses)} of {agreement.total} answers.")
    if args.unseen is not None:
        return 0
    changed = changes(read_answers()[1], answers)
    print(*changed, f"Changed since they were recorded: {len(changed)}.", sep="\n")
    if args.write:
        write_answers(answers)
    return int(has_missed or (bool(changed) and not args.write))


if __name__ == "__main__":
    sys.exit(main())
