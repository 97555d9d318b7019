"""Times whole processes, in turn with the peers, and prints median ratios and peak memory.

    python tests/benchmark/run.py TREE [--rounds N] [--agnix PATH] [--skillsaw PATH] [--copies N]

TREE holds a `skills` folder. A peer that is not found is left out. Linux only: memory is read from /proc.
"""

import argparse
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--agnix", default=shutil.which("agnix"))
    parser.add_argument("--skillsaw", default=shutil.which("skillsaw"))
    parser.add_argument("--copies", type=int, default=10, help="for the scaling row; 0 leaves it out")
    args = parser.parse_args()
    tree = str(args.tree)
    skills = sorted(entry.parent for entry in args.tree.glob("skills/*/SKILL.md"))
    if not skills:
        sys.exit(f"{tree} has no skills/*/SKILL.md")
    with tempfile.TemporaryDirectory() as scratch:
        auditor, output = str(Path(sys.executable).with_name("auditor")), ["--json", f"{scratch}/out.json"]
        commands = {
            "check": [auditor, "check", *output, tree],
            "audit --no-gates": [auditor, "audit", "--no-gates", *output, tree],
            "check, one skill": [auditor, "check", *output, str(skills[len(skills) // 2])],
            "installed, 500 skills": [auditor, "installed", *output, "--home", f"{scratch}/home", f"{scratch}/home"],
        }
        install(skills, 500, Path(scratch, "home"))
        if args.agnix:
            commands["agnix"] = [args.agnix, "--format", "json", "--max-files", "0", tree]
        if args.skillsaw:
            commands["skillsaw"] = [args.skillsaw, "lint", "--no-custom-rules", "--format", "json", tree]
        if args.copies:
            multiply(args.tree, args.copies, Path(scratch, "copies"))
            commands[f"check, {args.copies} copies"] = [auditor, "check", *output, f"{scratch}/copies"]
        memory = {name: peak_mib(command) for name, command in commands.items()}  # also warms the file cache
        rounds = [{name: run(command) for name, command in commands.items()} for _ in range(args.rounds)]
    print("| Work | Median wall | To agnix | To check | To one skill | Peak memory |\n|---|--:|--:|--:|--:|--:|")
    for name in commands:
        wall = statistics.median(times[name] for times in rounds)
        ratios = [
            f"{statistics.median(times[name] / times[base] for times in rounds):.2f}x" if base in commands else "-"
            for base in ("agnix", "check", "check, one skill")
        ]
        print(f"| {name} | {wall:.2f} s | {' | '.join(ratios)} | {memory[name]:.0f} MiB |")


if __name__ == "__main__":
    main()
