"""What a command asks for: built once from its arguments, and passed down to the collector and the judge."""

from msgspec import Struct


class Request(Struct, kw_only=True, frozen=True):
    root: str
    config: str | None = None
    isolated: bool = False

    # At most one of these narrows the audit. `paths` run from the root.
    paths: list[str] | None = None
    skills: list[str] | None = None
    since: str | None = None
    # With `paths`: also read all that may bear on them, such as every manifest and frontmatter, as a full run does.
    read_all: bool = False

    select: list[str] | None = None
    ignore: list[str] = []
    hosts: list[str] | None = None
    # False for `check`, which asks only what is broken.
    house_rules: bool = True
    new_only: bool = False
    # For `diff`: rules about a change run too, as they do under `since`.
    comparing: bool = False

    # The commit to read in place of the files under `root`.
    revision: str | None = None
    # For `diff`: the old side, if it is a commit or a folder.
    base: str | None = None
    base_folder: str | None = None
    # The folder that holds the configuration, rules and baseline, if that is not `root`.
    rules_from: str | None = None
    # The text of files that an editor has not saved, by their paths from the root.
    unsaved: dict[str, str] = {}
    # For an editor: the collector keeps its listing from one request to the next for as long as this stays the same.
    listing: int | None = None
    # Whether the audit includes the gates. They run only with `consent`, and are otherwise recorded as not run.
    gates: bool = True
    # The user trusts the commands of the repository: its gates, and the evidence of its own rules.
    consent: bool = False
    jobs: int | None = None
    progress: bool = False
    # The on-demand tables and `table.field`s to gather.
    wanted: list[str] = []
    # Ignore files do not apply, as they do not to an install.
    every_file: bool = False
