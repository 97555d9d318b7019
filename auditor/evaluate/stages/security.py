"""The commands of stage 1's security analysis, by the tools that the project offers."""

from collections.abc import Iterator

from auditor.evaluate.stages.artifact import Artifact
from auditor.parse.names import to_disk

# A package.json script with one of these names is the project's own analysis.
SCRIPTS = ("security", "audit", "lint:security", "test:security", "check:security", "security:check")

# For a project that has chosen no checks: exec, eval, pickle, yaml.load, unverified TLS and commands run by a shell.
_DEFAULT_CHECKS = (102, 301, 307, 501, 506, 602, 605)
_SEMGREP_RULES = (".semgrep.yml", ".semgrep.yaml", ".semgrep")


def for_python(artifact: Artifact, *, has_bandit: bool) -> list[str]:
    """Bandit, with the project's own settings if it has any. Ruff has the same checks, under the same numbers."""
    # Naming the top folders keeps Bandit out of a virtual environment and of what git ignores.
    tops = sorted({f"./{path.partition('/')[0]}" for path in artifact.files if path.endswith(".py")})
    bandit = ["bandit", "-q", "-f", "custom", "-r", *map(to_disk, tops)]
    if artifact.has(".bandit"):
        return [*bandit, "--ini", ".bandit"]
    bandit += ["-x", "./test/,./tests/,*/tests/*,*/test_*.py"]
    for name in ("bandit.yaml", "bandit.yml", ".bandit.yaml", ".bandit.yml", "pyproject.toml"):
        if artifact.has(name) and (name != "pyproject.toml" or b"[tool.bandit" in artifact.tree.text_or_nothing(name)):
            return [*bandit, "-c", name]
    if has_bandit:
        return [*bandit, "-t", ",".join(f"B{number}" for number in _DEFAULT_CHECKS)]
    checks = ",".join(f"S{number}" for number in _DEFAULT_CHECKS)
    options = ["--no-cache", "--no-fix", "--output-format=concise", "--extend-exclude=test,tests,test_*.py"]
    return ["ruff", "check", "--select", checks, *options, "."]


def for_any_language(artifact: Artifact) -> Iterator[list[str]]:
    """The scanners that the project has rules for."""
    if rules := next(filter(artifact.has, _SEMGREP_RULES), None):
        yield ["semgrep", "scan", "--config", rules, "--error", "--quiet", "--metrics=off", "--disable-version-check"]
    if artifact.has(".gitleaks.toml"):
        yield ["gitleaks", "detect", "--no-git", "--no-banner", "--redact"]
