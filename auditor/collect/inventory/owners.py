"""Every file belongs to a skill, a plugin or a root prompt, and each of those knows what it is installed with."""

from typing import Literal, NamedTuple

from auditor.parse.names import within

ENTRY = "SKILL.md"

OwnerKind = Literal["skill", "plugin", "prompt"]


class Owner(NamedTuple):
    folder: str
    # A skill's SKILL.md, a plugin's manifest or the marketplace that lists it, or the prompt's own file.
    entry: str
    # The folder of its own files. For a nested skill it is the outermost skill around it.
    unit: str
    # The folder that an install copies: the unit, or its plugin. A root prompt is used where it lies.
    install: str
    # The plugin that it lies in, or empty.
    plugin: str = ""
    kind: OwnerKind = "skill"

    @property
    def skill_folder(self) -> str | None:
        """The `folder` of its rows."""
        return self.folder if self.kind == "skill" else None

    @property
    def nested(self) -> bool:
        return self.kind == "skill" and self.unit != self.folder

    @property
    def scaffold(self) -> bool:
        """To copy and fill in, rather than to load."""
        if "template" not in self.folder.lower():
            return False
        names = [name.strip("_") for name in self.folder.lower().split("/")]
        return names[0] in ("template", "templates") or names[-1] in ("template", "skill-template", "skill_template")

    @property
    def hidden(self) -> bool:
        """Under a top-level hidden folder: for working on the repository, not for installing."""
        return self.folder.startswith(".") and self.folder != "."

    def installs(self, path: str) -> bool:
        return within(path, self.install)
