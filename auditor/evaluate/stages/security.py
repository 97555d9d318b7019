"""The commands of stage 1's security analysis, by the tools that the project offers."""

from collections.abc import Iterator

from auditor.evaluate.stages.artifact import Artifact

# A package.json script with one of these names is the project's own analysis.
SCRIPTS = ("security", "audit", "lint:security", "test:security", "check:security", "security:check")

_NOT_SHIPPED = ("./.git", "./.tox", "./.venv", "./venv", "./node_modules", "./test/", "./tests/", "*/test_*.py")
_BANDIT = ("bandit", "-q", "-r", ".", "-x", ",".join(_NOT_SHIPPED))
# For a project that has chosen no checks: exec, eval, pickle, yaml.load, unverified TLS and commands run by a shell.
_DEFAULT_CHECKS = (102, 301, 307, 501, 506, 602, 605)
_SEMGREP_RULES = (".semgrep.yml", ".semgrep.yaml", ".semgrep")


def for_python(artifact: Artifact, *, has_bandit: bool) -> list[str]:
    """Bandit, with the project's own settings if it has any. Ruff has the same checks, under the same numbers."""
    if artifact.has(".bandit"):
        return ["bandit", "-q", "-r", ".", "--ini", ".bandit"]
    for name in ("bandit.yaml", "bandit.yml", ".bandit.yaml", ".bandit.yml", "pyproject.toml"):
        if artifact.has(name) and (name != "pyproject.toml" or b"[tool.bandit" in artifact.tree.text_or_nothing(name)):
            return [*_BANDIT, "-c", name]
    if has_bandit:
        return [*_BANDIT, "-t", ",".join(f"B{number}" for number in _DEFAULT_CHECKS)]
    checks = ",".join(f"S{number}" for number in _DEFAULT_CHECKS)
    return [
        "ruff",
        "check",
        "--no-cache",
        "--no-fix",
        "--select",
        checks,
        "--extend-exclude",
        "test,tests,test_*.py",
        ".",
    ]


def for_any_language(artifact: Artifact) -> Iterator[list[str]]:
    """The scanners that the project has rules for."""
    if rules := next(filter(artifact.has, _SEMGREP_RULES), None):
        yield ["semgrep", "scan", "--config", rules, "--error", "--quiet", "--metrics=off", "--disable-version-check"]
    if artifact.has(".gitleaks.toml"):
        yield ["gitleaks", "detect", "--no-git", "--no-banner", "--redact"]
