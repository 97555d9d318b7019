"""`auditor cost` on the terminal: one screen, unless everything is asked for."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import TypeVar

from auditor.model.cost import CHARS_PER_TOKEN, Copies, Cost, HostListing, RepeatedPassage
from auditor.parse.text import counted, shorten
from auditor.report.console import Line, Piece, line

FOR_CONTRIBUTORS = "Always, for those who work in the repository"
FOR_USERS = "Always, for those who install all of it"
HOSTS_FOLDERS = "the names and descriptions in the hosts' own folders"
LOOSE_SKILLS = "skills that are installed by themselves"

_MOST_FILES, _MOST_SKILLS, _MOST_WEEDS = 4, 5, 2
_WIDTH = 11
# Nobody expects a skill to name its tests or its licence, so those come last.
_NEVER_NAMED = ("test", "fixture", "about")

T = TypeVar("T")


def about_tokens(chars: int) -> str:
    """To two figures, since it is an estimate."""
    return f"about {int(float(f'{chars / CHARS_PER_TOKEN:.2g}')) or min(chars, 1):,} tokens"


def render_cost(cost: Cost, *, verbose: bool) -> list[Line]:
    return list(_Screen(cost, verbose=verbose).lines())


def _heading(title: str, text: str) -> Line:
    return line(Piece(title, "bold"), f": {text}")


def _row(size: int | str, text: str, note: str = "") -> Line:
    figure = size if isinstance(size, str) else f"{size:,}"
    return line(Piece(f"{figure:>{_WIDTH}}", "cyan"), f"  {text}", Piece(note and f"  {note}", "dim"), overflow="keep")


def _under(text: str, style: str = "") -> Line:
    return line(Piece(text, style), indent=_WIDTH + 2)


def _size(chars: int) -> str:
    return f"{chars:,} characters, {about_tokens(chars)}"


class _Screen:
    def __init__(self, cost: Cost, *, verbose: bool) -> None:
        self._cost = cost
        self._verbose = verbose
        self._is_cut = False

    def lines(self) -> Iterator[Line]:
        cost = self._cost
        for section in (self._contributors, self._users, self._budgets, self._used, self._on_demand, self._weeds):
            if lines := list(section()):
                yield from (*lines, line())
        unread = [f"{path}: {reason}" for path, reason in cost.unread.items()]
        yield from (line(Piece(f"Not counted: {each}", "yellow")) for each in self._first(unread, _MOST_FILES))
        yield from (line(Piece(note, "yellow")) for note in cost.notes)
        more = " -v lists everything." if self._is_cut else ""
        yield line(
            Piece(f"Sizes are characters. Tokens are an estimate, at {CHARS_PER_TOKEN} characters each.{more}", "dim")
        )

    def _first(self, items: Sequence[T], most: int) -> Sequence[T]:
        if self._verbose or len(items) <= most:
            return items
        self._is_cut = True
        return items[:most]

    def _contributors(self) -> Iterator[Line]:
        cost = self._cost
        yield _heading(FOR_CONTRIBUTORS, _size(cost.contributor_chars))
        shown = self._first(cost.always, _MOST_FILES)
        rows = [(f.chars, f.path, f"imported by {f.imported_by}" if f.imported_by else f.loaded_as) for f in shown]
        if cost.project_chars:
            rows.append((cost.project_chars, HOSTS_FOLDERS, ""))
        yield from (_row(*row) for row in sorted(rows, key=lambda row: -row[0]))
        if rest := cost.always[len(shown) :]:
            yield _row(sum(file.chars for file in rest), counted(len(rest), "more file"))
        yield from map(_not_counted, cost.not_counted)

    def _users(self) -> Iterator[Line]:
        cost = self._cost
        plugins = sorted((each for each in cost.plugins if each.is_plugin), key=lambda each: -each.always_chars)
        if plugins or cost.loose_chars:
            yield _heading(FOR_USERS, f"{_size(cost.user_chars)}, in names and descriptions")
            shown = self._first(plugins, _MOST_FILES)
            for plugin in shown:
                share = f"{plugin.percent:,}% of {plugin.host}'s budget, with what is built in" if plugin.host else ""
                yield _row(plugin.always_chars, f"the plugin {plugin.name}", share)
            if rest := plugins[len(shown) :]:
                yield _row(sum(plugin.always_chars for plugin in rest), counted(len(rest), "more plugin"))
            if cost.loose_chars:
                yield _row(cost.loose_chars, LOOSE_SKILLS)
            hooks = list(dict.fromkeys(hook for plugin in plugins for hook in plugin.not_counted))
            yield from map(_not_counted, self._first(hooks, _MOST_WEEDS))

    def _budgets(self) -> Iterator[Line]:
        if budgeted := [host for host in self._cost.hosts if host.budget and host.chars > host.built_in_chars]:
            yield _heading("The listing against each host's budget", "with everything installed")
            yield from map(_budget, budgeted)

    def _used(self) -> Iterator[Line]:
        sizes = [(skill.entry_chars, skill.folder) for skill in self._cost.skills if skill.entry_chars is not None]
        if sizes:
            total, median = sum(size for size, _ in sizes), sizes[len(sizes) // 2][0]
            several = f"{_size(median)} for the median SKILL.md; {total:,} for all {len(sizes):,}"
            yield _heading("When a skill is used", several if len(sizes) > 1 else _size(total))
            yield from (_row(*each) for each in self._first(sizes, _MOST_SKILLS))

    def _on_demand(self) -> Iterator[Line]:
        skills = sorted((s for s in self._cost.skills if s.other_files), key=lambda skill: -skill.other_chars)
        if skills:
            total, files = sum(skill.other_chars for skill in skills), sum(skill.other_files for skill in skills)
            yield _heading("On demand", f"{_size(total)}, in {counted(files, 'other text file')}")
            for skill in self._first(skills, _MOST_WEEDS + 1):
                yield _row(skill.other_chars, skill.folder, counted(skill.other_files, "file"))

    def _weeds(self) -> Iterator[Line]:
        cost = self._cost
        if loose := cost.unreferenced:
            apart = [file for file in loose if file.role in _NEVER_NAMED]
            text = f"{counted(len(loose), 'file')}, {sum(file.chars for file in loose):,} characters"
            text += f" (tests, licences and notes: {len(apart)})" if apart else ""
            yield _heading("Nothing in its skill refers to", text)
            ranked = sorted(loose, key=lambda file: file.role in _NEVER_NAMED)
            yield from (_row(file.chars, file.path) for file in self._first(ranked, _MOST_WEEDS + 1))
        if cost.passages:
            yield _heading("In several places", f"{counted(len(cost.passages), 'passage')} of ten lines or more")
            for passage in self._first(cost.passages, _MOST_WEEDS):
                yield from self._passage(passage)
        if cost.drifted:
            yield _heading("Same name, different text", counted(len(cost.drifted), "skill"))
            for copies in self._first(cost.drifted, _MOST_WEEDS):
                yield from self._copies(copies)

    def _passage(self, passage: RepeatedPassage) -> Iterator[Line]:
        places = [f"{place.path}:{place.line}" for place in passage.places]
        yield _row(passage.chars, f"{passage.lines} lines, {len(places)} times", shorten(passage.opening, 50))
        yield from map(_under, self._first(places, 2))

    def _copies(self, copies: Copies) -> Iterator[Line]:
        differing = self._first(copies.differing, 2)
        more = f" and {rest} more" if (rest := len(copies.differing) - len(differing)) else ""
        yield _row(f"{len(copies.versions)} versions", copies.name, f"differ in {', '.join(differing)}{more}")
        yield from (_under(" = ".join(self._first(folders, 1))) for folders in self._first(copies.versions, 2))


def _not_counted(hook: str) -> Line:
    return _row("not counted", f"what is printed by {hook}")


def _budget(host: HostListing) -> Line:
    budget = host.budget or 1
    past = f"; it {host.past_budget}" if host.chars > budget else ""
    prefixes = f", {host.prefix_chars:,} more with plugins' prefixes" if host.prefix_chars else ""
    figures = f"{host.chars:,} of {budget:,}{past} ({host.built_in_chars:,} built in{prefixes})"
    return _row(f"{ceil(100 * host.chars / budget):,}%", f"{host.host:<8}", figures)
