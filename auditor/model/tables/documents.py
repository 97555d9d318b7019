"""What Markdown documents hold: lines, links and named paths."""

from typing import Literal

from auditor.model.tables.declaration import Never, table
from auditor.model.tables.files import InFile, Reachable, Role

Form = Literal["link", "span", "command", "sentence"]
Base = Literal["relative", "skill", "plugin", "root", "home"]
Leads = Literal["own", "other_skill", "repository", "nowhere", "outside"]
Near = Literal["none", "case", "extension", "folder"]
Ships = Literal["yes", "ignored", "unadded", "lfs_pointer"]
Use = Literal["run", "read", "mention"]
Position = Literal["command", "item", "table", "prose"]


@table("lines", reader="documents.pages:read_lines")
class Line(InFile, kw_only=True):
    """One row per line of a skill's Markdown that is not blank."""

    text: str
    """The line, without its end."""
    in_code: bool = False
    """Whether it is in a code block, the fences included."""
    in_frontmatter: bool = False
    """Whether it is in the frontmatter, the `---` lines included."""
    in_entry: bool = False
    """Whether the document is the SKILL.md."""

    @property
    def subject(self) -> str:
        return self.text.strip()[:200]


@table("links", subject="written", reader="documents.pages:read_links")
class Link(InFile, kw_only=True):
    """One row per link, image or address in a skill's Markdown, whether or not it works."""

    written: str
    """The destination as the author wrote it."""
    leads: Literal["address", "fragment", "own", "other_skill", "repository", "nowhere", "outside", "unresolved"]
    """As in `references`; or a URL, a `#fragment` of the same page, or `unresolved` for a placeholder or site route."""
    target: str = ""
    """The path that it means, from the root; empty when it is not a path."""
    exists: bool = False
    """Whether that path is there."""
    installed: bool = False
    """Whether it leads there once the skill is installed, as in `references`."""
    in_entry: bool = False
    """Whether the document is the SKILL.md."""


@table(
    "references",
    subject="written",
    also=["plugin"],
    reader="contents:read_contents",
    never=Never(
        "matches(lower(written), '^(https?|ftp|mailto):')"
        " or (leads == 'own' and ships == 'yes' and base not in ['root', 'home'])",
        "references has no row for an address, or for a path that simply works; use the table links",
    ),
)
class Reference(Reachable, kw_only=True):
    """One row per link or named path in a skill's Markdown, unless it simply leads to a file that the skill ships."""

    form: Form
    """`link` covers images and HTML `href` and `src`."""
    written: str
    """The path as the author wrote it."""
    target: str
    """The path that it means, from the root."""
    base: Base = "relative"
    """What it starts from: the document or skill, a variable for the skill or plugin, the root, an install folder."""
    leads: Leads
    """`own` is the skill or one that installs with it; `repository` is in no skill; `outside` is above the root."""
    target_exists: bool = True
    """Whether the target is there, in that letter case."""
    target_skill: str = ""
    """The other skill that it leads into."""
    ships: Ships = "yes"
    """What an install gets of an existing target. `unadded` is for a page that is in git, when the target is not."""
    near: Near = "none"
    """How a file of the skill differs from a missing target."""
    near_path: str = ""
    """The way to write that file, or the skill's own file that a root or home path means."""
    alternative: str = ""
    """Where else the target may be: from the skill's folder, for a document in a subfolder. Otherwise the target."""
    in_entry: bool = False
    """Whether the document is the SKILL.md."""
    role: Role = "working"
    """The document's role, as in `files`."""
    in_place: bool = False
    """Whether the skill is under a top-level hidden folder, and so is used where it lies."""
    illustrative: bool = False
    """Whether `set_aside` gives a reason."""
    pattern: str | None = None
    """An extended regular expression that finds just this reference, where one does."""
    set_aside: str = ""
    """The first doubt that the fields below raise, such as `argument` or `in_a_sample`; empty if there is none."""
    cue: str = ""
    """For `another_skills`, that skill's name."""
    use: Use = "read"
    """Whether the text runs it, sends the reader to it, or only mentions it."""
    installed: bool = False
    """Whether it leads there once installed: within the skill or, unless `install = "skill"`, within its plugin."""
    from_plugin: str = ""
    """The target from the root of the skill's plugin, if it is installed with that plugin; otherwise empty."""
    meant: str = ""
    """For a missing target, the way to write the file that was probably meant; otherwise empty."""
    elsewhere: str = ""
    """In place of `meant`, that file from the root, if it is not installed with the page."""
    meant_outside: str = ""
    """The file that is `meant`, from the root, if it comes with the skill's plugin and not with the skill alone."""
    ignored_by: str = ""
    """For a target that git ignores, the file that has the pattern."""
    position: Position = "prose"
    """Where it stands. `item` is the start of a list's item or of a heading."""
    sends: bool = False
    """Whether the words right next to it, such as `see` or `run`, send the reader to it."""
    argument: bool = False
    """Whether it is only handed to a command, which may well create it."""
    folder_exists: bool = False
    """Whether it is written with a folder, and that folder is there."""
    bundle_folder: bool = False
    """Whether it starts with a folder in which skills usually keep their files, such as `references`."""
    placeholder: bool = False
    """Whether its name is a made-up one, such as `foo.py` or `my-script.sh`."""
    in_sample: bool = False
    """Whether it is part of a sample of some other document."""
    in_guide: bool = False
    """Whether the page teaches how to write skills or plugins."""
    copied_or_entered: bool = False
    """Whether it is what `cp` copies or `cd` enters."""
    between_tags: bool = False
    """Whether its paragraph starts with a tag such as `<instructions>`."""
    explained_by: str = ""
    """What in the layout accounts for it, such as `caption` or `made_later`; empty if nothing does."""
    in_plugin: bool = False
    """Whether the page is part of a plugin."""
    nested: bool = False
    """Whether its skill lies inside another, and no plugin lists it by itself."""
    old_name: bool = False
    """Whether it names one of the skill's own files under a skill's name that the repository lacks."""
    removed: bool = False
    """Whether the target was there in the revision that is compared with. `meant` is then its new name, if any."""


@table("installed_paths", reader="installs.paths:join_installed_paths", joins=("references",))
class InstalledPath(Reference, kw_only=True):
    """One row per path of `references` that works in the checkout, and not after some install of its skill."""

    broken_by: str
    """The first such install: its command in backticks, or its route in words."""
    offered: bool
    """Whether a README or a manifest offers that route. A script, a host's own folder or a copy by hand does not."""
    kept_by: str = ""
    """The first install after which the path does lead to the file."""
    only_as_a_plugin: bool = False
    """Whether every offered route installs the skill within a plugin, so that the plugin's variable can be used."""
    may_be_kept: bool = False
    """Whether a script, whose result cannot be told, may put the file there."""
