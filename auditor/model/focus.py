"""The part of a repository that `check PATH` reports on."""

from msgspec import Struct


class EntrySpan(Struct, kw_only=True, forbid_unknown_fields=True):
    """An entry of a marketplace, from its first line."""

    line: int
    name: str
    # As JSON on one line.
    text: str
    in_focus: bool


class Focus(Struct, kw_only=True, forbid_unknown_fields=True):
    paths: list[str]
    # The folders of the skills that the paths stand for, and of the plugins that they stand for or lie in.
    skills: list[str]
    plugins: list[str]
    # Outside skills, the files and folders that they stand for.
    within: list[str]
    # The manifests of those plugins, and their files of hooks and servers.
    settings: list[str]
    # The marketplaces that offer any of it.
    marketplaces: dict[str, list[EntrySpan]]
