"""Real temporary repositories, and the real command run on them.

Starting two Pythons costs a hundred times what a small audit does, so a command runs in this process, the collector
included, unless the test gives it an environment or another option of a process.
"""

import contextlib
import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import msgspec
import pytest

from auditor.cli.main import main
from auditor.collect.repository import collect
from auditor.model.facts import decode_facts
from auditor.parse.names import REFUSED_BY_WINDOWS
from auditor.pipeline.collector import Collector

PROJECT = Path(__file__).resolve().parent.parent
AUDITOR = [sys.executable, "-P", "-m", "auditor"]
ENTRY = "skills/alpha/SKILL.md"
LONG = "skills/alpha/references/long.md"
GUIDE = "skills/alpha/references/guide.md"
GO = "skills/alpha/scripts/go.py"
BASELINE_FILE = "baseline/baseline.json"
MARKET = ".claude-plugin/marketplace.json"
# Markdown that is past a limit, and so cannot be read.
TOO_DEEP = "> " * 300 + "[a](b.md)\n"


class Link(str):
    """A symbolic link's text, in place of a file's content."""


class Executable(str):
    pass


def skill_text(name="alpha", description="Puts rows in order.", body="Order the rows.", extra=""):
    return f"---\nname: {name}\ndescription: {description}\n{extra}---\n{body}\n"


def body(text):
    """Alpha's SKILL.md, with `text` from line 5."""
    return {ENTRY: skill_text(body=text)}


def described(text, extra=""):
    return {ENTRY: skill_text(description=text, extra=extra)}


def complete_skill(folder):
    name = folder.rpartition("/")[2]
    return {
        f"{folder}/SKILL.md": skill_text(name, f"Does the work of {name}.", f"The steps of {name}."),
        f"{folder}/references/guide.md": "# Guide\n",
        f"{folder}/scripts/go.py": "print('going')\n",
        f"{folder}/templates/page.md": "# Page\n",
        f"{folder}/tests/test_go.py": "def test_go():\n    assert 1 < 2\n",
        f"docs/explanation/architecture/{name}-design.md": "# Why\n",
    }


def marketplace(*plugins, **rest):
    entries = [{"name": f"p{number}", **plugin} for number, plugin in enumerate(plugins)]
    return {MARKET: json.dumps({"name": "shop", "owner": {"name": "us"}, "plugins": entries, **rest}, indent=1)}


def gate(code, name="check", timeout=60):
    return (
        f"[[gates]]\nname = {json.dumps(name)}\nrun = {json.dumps([sys.executable, '-c', code])}\ntimeout = {timeout}\n"
    )


def needs(program):
    """Only a Windows machine may lack it."""
    if os.name == "nt" and not shutil.which(program):
        pytest.skip(f"needs {program}")


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


def collect_here(request, meanwhile=None):
    """The facts still pass through JSON."""
    return decode_facts(msgspec.json.encode(collect(request).as_json()))


def run_here(arguments, folder, environment):
    streams = [io.TextIOWrapper(io.BytesIO(), "utf-8", "backslashreplace", "\n", write_through=True) for _ in range(2)]
    no_child = {"__init__": lambda _: None, "__exit__": lambda *_: None, "collect": staticmethod(collect_here)}
    with (
        contextlib.chdir(folder),
        mock.patch.dict(os.environ, environment, clear=True),
        mock.patch.multiple(Collector, **no_child),
        contextlib.redirect_stdout(streams[0]),
        contextlib.redirect_stderr(streams[1]),
    ):
        code = main(arguments)
    return subprocess.CompletedProcess(
        arguments, code, *(each.buffer.getvalue().decode(errors="replace") for each in streams)
    )


class Repository:
    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        # For outputs, which belong outside the repository.
        self.out = self.root.with_name(self.root.name + "-out")
        self.out.mkdir(exist_ok=True)

    def __truediv__(self, path):
        return self.root / path

    def fill(self):
        """Two skills that pass every rule."""
        prompt = "# Rules\n\n## 3. Quality\n\n### Code  hygiene (always)\n"
        index = "[alpha](skills/alpha/)\n[beta](skills/beta/)\n"
        return self.write(
            {**complete_skill("skills/alpha"), **complete_skill("skills/beta"), "AGENTS.md": prompt, "README.md": index}
        )

    def write(self, files):
        """None removes a path."""
        for name, content in files.items():
            if os.name == "nt" and re.search(REFUSED_BY_WINDOWS["character"], name):
                pytest.skip("needs a name that Windows cannot hold")
            path = self.root / name
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            path.unlink(missing_ok=True)
            if content is None:
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Link):
                path.symlink_to(content)
                if not path.is_symlink():
                    pytest.skip("needs symbolic links")
            else:
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
                if isinstance(content, Executable):
                    path.chmod(0o755)
        return self

    def read(self, name):
        return (self.root / name).read_text("utf-8")

    def git(self, *arguments):
        needs("git")
        settings = ["user.name=test", "user.email=test@example.com", "core.autocrlf=false", "commit.gpgsign=false"]
        settings += ["maintenance.auto=false", "gc.auto=0"]
        options = [word for setting in settings for word in ("-c", setting)]
        return subprocess.run(
            ["git", *options, *arguments], cwd=self.root, check=True, capture_output=True, text=True
        ).stdout.strip()

    def commit(self, files=None, message="change"):
        self.write(files or {})
        if not (self.root / ".git").exists():
            self.git("init", "-qb", "main", "--template=")
        self.git("add", "-A")
        programs = [name for name, content in (files or {}).items() if isinstance(content, Executable)]
        if programs and os.name == "nt":  # the disk has no executable bit
            self.git("update-index", "--chmod=+x", *programs)
        self.git("commit", "-qm", message, "--allow-empty")
        return self

    def environment(self, extra=None):
        path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
        clean = {
            key: value
            for key, value in os.environ.items()
            if key not in ("FORCE_COLOR", "NO_COLOR", "SOURCE_DATE_EPOCH")
        }
        return {**clean, "PATH": path, **(extra or {})}

    def run(self, *arguments, env=None, **options):
        words = list(map(str, arguments))
        if env is None and not options:
            done = run_here(words, self.root, self.environment())
        else:
            text = {"capture_output": True, "encoding": "utf-8", "errors": "replace", "timeout": 120}
            done = subprocess.run([*AUDITOR, *words], cwd=self.root, env=self.environment(env), **text, **options)
        assert done.returncode in (0, 1, 2), done.stderr
        assert "\nTraceback" not in "\n" + done.stderr and "internal error" not in done.stderr, done.stderr
        return done

    def start(self, *arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": self.environment()}
        return subprocess.Popen([*AUDITOR, *map(str, arguments)], cwd=self.root, **pipes | options)

    def json(self, *arguments, env=None):
        done = self.run(*arguments, "--json", "-", env=env)
        assert done.stdout, done.stderr
        return {**json.loads(done.stdout), "exit": done.returncode}

    def audit(self, *arguments, env=None):
        return self.json("audit", *arguments, env=env)

    def check(self, *arguments):
        return self.json("check", *arguments)

    def refuses(self, *arguments, env=None):
        """The error of a command that must exit 2 and print nothing else."""
        done = self.run(*arguments, env=env)
        assert (done.returncode, done.stdout) == (2, ""), done.stdout + done.stderr
        return done.stderr

    def shell(self, command):
        if command.startswith("auditor reproduce ") and "$(" not in command:
            return self.run(*shlex.split(command)[1:]).returncode
        needs("sh")
        return subprocess.run(
            ["sh", "-c", command], cwd=self.root, env=self.environment(), capture_output=True
        ).returncode

    def snapshot(self):
        paths = [Path(folder, name) for folder, folders, names in os.walk(self.root) for name in (*folders, *names)]
        return {path: (path.lstat().st_mtime_ns, path.lstat().st_size) for path in paths}


def places(audit):
    return sorted(f"{f['criterion']} {f['path']}" + (f":{f['line']}" if f["line"] else "") for f in audit["findings"])


def states(audit):
    return {rule["id"]: rule["state"] for rule in audit["rules"]}


def check_case(tmp_path, edits, expected, *arguments, mend=None, says=None, command="audit", notes=True):
    """The findings are exactly `expected`, and each one's evidence exits 0 until the defect is mended.

    Without `notes`, only errors and warnings count.
    """
    broken = Repository(tmp_path / "broken").fill().write(edits)
    if shutil.which("git"):
        broken.commit()
    before = broken.snapshot()
    audit = broken.json(command, *arguments)
    audit["findings"] = [finding for finding in audit["findings"] if notes or finding["level"] != "note"]
    assert places(audit) == sorted(expected)
    assert audit["exit"] == any(finding["severity"] != "MID" for finding in audit["findings"])
    assert says is None or says in audit["findings"][0]["message"]
    if expected and shutil.which("sh"):
        mended = Repository(tmp_path / "mended").fill()
        (mended.write(edits) if mend else mended).commit(mend)
        for command in (finding["evidence_cmd"] for finding in audit["findings"]):
            assert (broken.shell(command), mended.shell(command) != 0) == (0, True), command
    assert broken.snapshot() == before
    return audit
