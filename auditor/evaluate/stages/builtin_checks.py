"""The checks of stage 1 that need no outside tool: syntax, schemas and Markdown."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from auditor.evaluate.stages import schemas
from auditor.evaluate.stages.artifact import Artifact
from auditor.evaluate.stages.record import Item
from auditor.model.errors import MalformedError, UnreadableError
from auditor.parse.data import parse_json, parse_toml
from auditor.parse.destinations import is_placeholder, link_path
from auditor.parse.file_kinds import role_of
from auditor.parse.frontmatter import read_frontmatter
from auditor.parse.markdown import Document
from auditor.parse.names import extension, parent, resolve
from auditor.parse.python import read_imports
from auditor.parse.text import LineIndex, counted
from auditor.parse.yaml_nodes import check_stream
from auditor.system.tree import Kind

_PARSERS: dict[str, Callable[[str], object]] = {
    "json": parse_json,
    "toml": parse_toml,
    "yaml": check_stream,
    "yml": check_stream,
}
# Their tools allow comments in them.
_NOT_STRICT_JSON = re.compile(r"(?:^|/)(?:[jt]sconfig[^/]*|\.vscode/[^/]*|\.?devcontainer|\.eslintrc)\.json$")


def syntax_checks(artifact: Artifact) -> Iterator[Item]:
    def faults(path: str) -> list[str]:
        try:
            if extension(path) == "py":
                read_imports(artifact.tree.read(path)[0])  # a script declares its own encoding
            else:
                _PARSERS[extension(path)](artifact.tree.content(path).text.decode())
        except MalformedError as error:
            if role_of(path) in ("fixture", "template"):
                raise UnreadableError(f"does not parse, but is a {role_of(path)}") from error
            raise
        return []

    paths = [path for path in _checked(artifact, "py", *_PARSERS) if not _NOT_STRICT_JSON.search(path)]
    yield from _check("syntax", paths, faults)
    if artifact.excluded and artifact.repository:
        why = f"{counted(len(artifact.excluded), 'file')} excluded by {artifact.repository.config_file}"
        yield Item("SKIP", "syntax and markdown", why)


def schema_checks(artifact: Artifact) -> Iterator[Item]:
    paths = [path for path in _checked(artifact, *schemas.PARSERS) if role_of(path) not in ("fixture", "template")]
    named = {path: schema for path in paths if (schema := schemas.named_schema(artifact, path))}
    remote = [path for path, schema in named.items() if schemas.is_remote(schema)]
    yield from _check("schema", [path for path in named if path not in remote], partial(_schema_faults, artifact))
    if remote:
        files = remote[0] + (f" and {len(remote) - 1} more" if remote[1:] else "")
        yield Item("SKIP", "schema", f"{files}: the schema is remote, and nothing is fetched")


def _schema_faults(artifact: Artifact, path: str) -> list[str]:
    try:
        return schemas.schema_faults(artifact, path)
    except MalformedError as error:  # such as several YAML documents; a broken file is the syntax check's to report
        raise UnreadableError(error.reason) from error


def markdown_checks(artifact: Artifact) -> Iterator[Item]:
    def broken_links(path: str) -> list[str]:
        data = artifact.tree.content(path).text
        lines, faults = LineIndex(data), []
        for link in Document(data).links:
            written = link_path(link.destination)
            if written and not written.startswith("/") and not is_placeholder(written):
                place = artifact.tree.locate(resolve(parent(path), written))
                if place.kind in (Kind.MISSING, Kind.DANGLING):
                    faults.append(f"{path}:{lines.at(link.start)}: {written} does not exist")
        return faults

    def broken_frontmatter(path: str) -> list[str]:
        found = read_frontmatter(artifact.tree.content(path).text)
        broken = found.state in ("colon", "invalid", "duplicate")
        return [f"{path}:{found.line}: invalid YAML ({found.state}: {found.detail})"] if broken else []

    # A skill's pages are the audit's to check.
    pages = [path for path in _checked(artifact, "md") if not artifact.in_skill(path)]
    pages = [path for path in pages if role_of(path) not in ("fixture", "template")]
    yield from _check("markdown links", pages, broken_links)
    yield from _check("markdown frontmatter", pages, broken_frontmatter)


def _checked(artifact: Artifact, *extensions: str) -> list[str]:
    return [path for path in artifact.files if extension(path) in extensions and path not in artifact.excluded]


def _check(name: str, paths: list[str], faults_of: Callable[[str], list[str]]) -> Iterator[Item]:
    faults, unread = [], []
    for path in paths:
        try:
            faults += faults_of(path)
        except MalformedError as error:
            faults.append(f"{path}:{error.line or 1}: {error.reason}")
        except UnreadableError as error:
            unread.append(Item("SKIP", name, f"{path}: {error}"))
    if faults:
        yield Item(
            "FAIL", name, faults[0] + (f" (and {len(faults) - 1} more)" if faults[1:] else ""), "\n".join(faults[1:30])
        )
    elif len(paths) > len(unread):
        yield Item("PASS", name, counted(len(paths) - len(unread), "file"))
    yield from unread
