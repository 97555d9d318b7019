import shutil
import subprocess
import sys

import pytest
from repositories import PROJECT, body

PIP = [sys.executable, "-m", "pip", "-q"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_audits_with_its_own_rules_and_page(repo, project, route):
    for name in ("auditor", "rules"):
        shutil.copytree(PROJECT / name, project / name, ignore=shutil.ignore_patterns("__pycache__"))
    project.commit({name: (PROJECT / name).read_bytes() for name in ("pyproject.toml", "README.md", "LICENSE")})
    source = f"git+{project.root.as_uri()}"
    if route == "wheel":
        subprocess.run([*PIP, "wheel", *OFFLINE, "-w", project.out, project.root], check=True)
        [source] = project.out.glob("*.whl")
    site = project.out / "site"
    subprocess.run([*PIP, "install", *OFFLINE, "--target", site, source], check=True)
    rule = site / "auditor/rules/L-09-dead-link.toml"
    rule.write_text(rule.read_text("utf-8").replace("leads nowhere", "is from the installed copy"), "utf-8")
    done = repo.write(body("[a](gone.md)")).run("audit", "--html", "-", env={"PYTHONPATH": str(site)})
    assert done.returncode == 1 and "is from the installed copy" in done.stdout
