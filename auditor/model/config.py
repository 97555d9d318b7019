"""The shape of auditor.toml."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

CONFIG_VERSION = 1

SurfaceKind = Literal["markdown", "json", "toml", "yaml", "python", "marketplace"]
Text = Annotated[str, Meta(min_length=1)]


class Surface(Struct, forbid_unknown_fields=True):
    path: Text
    kind: SurfaceKind
    at: str = ""
    match: Literal["path", "name"] = "path"


class Gate(Struct, forbid_unknown_fields=True):
    name: Text
    run: Annotated[list[str], Meta(min_length=1)]
    timeout: Annotated[float, Meta(gt=0, le=1e6)] = 600


class Config(Struct, forbid_unknown_fields=True):
    schema_version: int = CONFIG_VERSION
    exclude: list[str] = []
    select: list[str] = []
    ignore: list[str] = []
    tests: list[Text] = field(default_factory=lambda: ["tests/**/test_*.py"])
    design_doc: Text = "docs/explanation/architecture/{name}-design.md"
    delivery_dirs: list[Text] = field(default_factory=lambda: ["references", "scripts", "templates"])
    root_prompts: list[Text] = field(default_factory=lambda: ["contexts/AGENTS.md", "AGENTS.md", "CLAUDE.md"])
    baseline: Text = "baseline/baseline.json"
    rule_dirs: list[Text] = []
    # What an install copies: a skill's whole plugin, or each skill by itself.
    install: Literal["plugin", "skill"] = "plugin"
    # The hosts that the skills are meant for; None tells them from folders and manifests.
    hosts: list[Text] | None = None
    # None detects the surfaces; an empty list means that there are none.
    surfaces: list[Surface] | None = None
    gates: list[Gate] = []
    # A rule's keys depend on its params, so the rule loader checks these.
    rules: dict[str, dict[str, Any]] = {}
