"""Times whole processes, in turn with an earlier revision and with the peers. Prints median ratios and peak memory.

Give a large tree, a folder of clones, or both. A peer that is not found is left out. Linux only: memory is read
from /proc.
"""

import argparse
import compileall
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from corpus.compare import PROJECT, product_at

SMALL = (
    "vercel-labs+agent-skills",
    "obra+superpowers",
    "getsentry+skills",
    "anthropics+skills",
    "coreyhaines31+marketingskills",
)
REVIEWED = "wshobson+agents"
OURS = "the work tree"


class Work(NamedTuple):
    arguments: list
    # What a peer checks in its place, if a peer can do such work.
    folder: Path | None = None


def run(command: list[str]) -> float:
    began = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"{command[0]} exited {done.returncode}: {done.stderr.decode(errors='replace')[-300:]}")
    return time.perf_counter() - began


def resident_kib(pid: int) -> int:
    """Of a process and all below it. Shared pages count once for each, so this errs high."""
    total = 0
    with suppress(OSError, IndexError):
        total = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") // 1024
        for task in Path(f"/proc/{pid}/task").iterdir():
            total += sum(resident_kib(int(child)) for child in (task / "children").read_text().split())
    return total


def peak_mib(command: list[str]) -> float:
    """In a run of its own, since sampling takes time from the work."""
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, resident_kib(process.pid))
            time.sleep(0.01)
    return peak / 1024


def multiply(tree: Path, copies: int, target: Path) -> None:
    """Each copy is a plugin, and every skill is listed in one README and one marketplace."""
    plugins, index = [], []
    for number in range(copies):
        plugin = target / f"copy-{number}"
        shutil.copytree(tree / "skills", plugin / "skills", symlinks=True)
        for script in plugin.rglob("*.py"):  # or the copies would be parsed only once
            script.write_bytes(script.read_bytes() + b"\n# %d\n" % number)
        folders = sorted(entry.parent for entry in plugin.rglob("SKILL.md"))
        listed = [f"./{folder.relative_to(plugin).as_posix()}" for folder in folders]
        plugins.append({"name": plugin.name, "source": f"./{plugin.name}", "skills": listed})
        index += [f"- [{folder.name}]({folder.relative_to(target).as_posix()}/)\n" for folder in folders]
    (target / "README.md").write_text("".join(index), "utf-8")
    (target / ".claude-plugin").mkdir()
    marketplace = {"name": "copies", "owner": {"name": "benchmark"}, "plugins": plugins}
    (target / ".claude-plugin/marketplace.json").write_text(json.dumps(marketplace, indent=2), "utf-8")


def install(skills: list[Path], count: int, home: Path) -> None:
    """Whole skills, as the installer leaves them: in .agents/skills, each with a link from .claude/skills."""
    (home / ".claude/skills").mkdir(parents=True)
    for number, skill in zip(range(count), cycle(skills)):
        copy = home / f".agents/skills/{skill.name[:50]}-{number}"
        shutil.copytree(skill, copy, symlinks=True)
        entry = (skill / "SKILL.md").read_bytes()
        (copy / "SKILL.md").unlink()
        (copy / "SKILL.md").write_bytes(re.sub(rb"(?m)^name:.*", b"name: " + copy.name.encode(), entry, count=1))
        (home / ".claude/skills" / copy.name).symlink_to(copy)


def auditor_in(product: Path) -> list[str]:
    """Every revision starts in the same way: on this interpreter, with its libraries, from compiled bytecode."""
    compileall.compile_dir(product / "auditor", quiet=1)
    return ["env", f"PYTHONPATH={product}", sys.executable, "-P", "-c", "from auditor.cli.main import run; run()"]


def work_on_tree(tree: Path, copies: int, scratch: Path) -> dict[str, Work]:
    skills = sorted(entry.parent for entry in tree.glob("skills/*/SKILL.md"))
    if not skills:
        sys.exit(f"{tree} has no skills/*/SKILL.md")
    home, output = scratch / "home", ["--json", scratch / "out.json"]
    install(skills, 500, home)
    work = {
        "check": Work(["check", *output, tree], tree),
        "audit --no-gates": Work(["audit", "--no-gates", *output, tree], tree),
        "check, one skill": Work(["check", *output, skills[len(skills) // 2]]),
        "installed, 500 skills": Work(["installed", *output, "--home", home, home]),
    }
    if copies:
        multiply(tree, copies, scratch / "copies")
        work[f"check, {copies} copies"] = Work(["check", *output, scratch / "copies"])
    return work


def work_on_clones(clones: Path) -> dict[str, Work]:
    if missing := [name for name in (*SMALL, REVIEWED) if not (clones / name).is_dir()]:
        sys.exit(f"{clones} lacks {', '.join(missing)}")
    work = {name: Work(["check", clones / name], clones / name) for name in SMALL}
    review = ["check", "--since", "HEAD~1", "--new-only", clones / REVIEWED]
    return work | {f"review of {REVIEWED}": Work(review, clones / REVIEWED)}


def commands_for(work: Work, products: dict[str, list[str]], args: argparse.Namespace) -> dict[str, list[str]]:
    commands = {name: [*start, *work.arguments] for name, start in products.items()}
    if work.folder and args.agnix:
        commands["agnix"] = [args.agnix, "--format", "json", "--max-files", "0", work.folder]
    if work.folder and args.skillsaw:
        commands["skillsaw"] = [args.skillsaw, "lint", "--no-custom-rules", "--format", "json", work.folder]
    return commands


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tree", type=Path, help="a folder that holds skills/")
    parser.add_argument("--clones", type=Path, help=f"a folder that holds {', '.join(SMALL)} and {REVIEWED}")
    parser.add_argument("--against", metavar="REV", help="also time this revision of the project")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--agnix", default=shutil.which("agnix"))
    parser.add_argument("--skillsaw", default=shutil.which("skillsaw"))
    parser.add_argument("--copies", type=int, default=10, help="of the tree, for the scaling row; 0 leaves it out")
    args = parser.parse_args()
    if not (args.tree or args.clones):
        parser.error("give --tree, --clones or both")
    return args


def main() -> None:
    args = parse_arguments()
    others = [name for name in (args.against, args.agnix and "agnix", args.skillsaw and "skillsaw") if name]
    print("| Work | Median wall | Peak memory |", *(f"To {name} |" for name in others))
    print("|---|" + "--:|" * (2 + len(others)))
    with tempfile.TemporaryDirectory() as scratch:
        products = {OURS: auditor_in(PROJECT)}
        products |= {args.against: auditor_in(product_at(args.against, scratch))} if args.against else {}
        rows = work_on_clones(args.clones) if args.clones else {}
        rows |= work_on_tree(args.tree, args.copies, Path(scratch)) if args.tree else {}
        for title, work in rows.items():
            commands = commands_for(work, products, args)
            memory = peak_mib(commands[OURS])  # also warms the file cache
            rounds = [{name: run(command) for name, command in commands.items()} for _ in range(args.rounds)]
            cells = [f"{statistics.median(times[OURS] for times in rounds):.2f} s", f"{memory:.0f} MiB"]
            cells += [
                f"{statistics.median(times[OURS] / times[name] for times in rounds):.2f}x" if name in commands else "-"
                for name in others
            ]
            print(f"| {title} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
