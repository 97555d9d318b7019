"""Stage 1's check of each configuration file against the JSON Schema that it names, if that is a local file."""

import json
import re
from collections.abc import Callable
from typing import Any

from auditor.evaluate.stages.artifact import Artifact
from auditor.model.errors import MalformedError, UnreadableError
from auditor.parse.data import as_strict_json, parse_json, parse_toml
from auditor.parse.names import extension, join, parent, percent_decode, percent_encode, resolve
from auditor.parse.text import shorten
from auditor.parse.yaml_nodes import parse_yaml
from auditor.system.tree import Kind, Tree

PARSERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(["json", "jsonc"], lambda text: parse_json(as_strict_json(text))),
    **dict.fromkeys(["yaml", "yml"], parse_yaml),
    "toml": parse_toml,
}

# The comments by which editors find the schema of a YAML or TOML file.
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(?:yaml-language-server:[ \t]*\$schema=|\$schema:|:schema )[ \t]*(\S+)", re.M)
_KEY = re.compile(rb"\$schema|:schema ")
_ADDRESS = re.compile(r"[A-Za-z][\w+.-]+:")
# Stands for the repository's root, so that a relative `$ref` resolves against the file that holds it.
_ROOT = "file:///root/"


def named_schema(artifact: Artifact, path: str) -> str:
    """As the file writes it; empty if it names none, or is itself a schema."""
    data = artifact.tree.text_or_nothing(path, keep=False)
    if not _KEY.search(data):
        return ""
    if extension(path) != "json" and (directive := _DIRECTIVE.search(data.decode())):
        return "" if directive[1] == "none" else directive[1]
    try:
        document = PARSERS[extension(path)](data.decode())
    except (MalformedError, UnreadableError):
        return ""  # the syntax check's to report
    named = document.get("$schema") if isinstance(document, dict) else None
    return named if isinstance(named, str) and "//json-schema.org/" not in named else ""


def is_remote(named: str) -> bool:
    return bool(_ADDRESS.match(named))


def schema_faults(artifact: Artifact, path: str) -> list[str]:
    """Raises UnreadableError where the schema lies out of reach. Nothing is fetched."""
    from jsonschema import Draft202012Validator, SchemaError, validators
    from referencing import Registry, Resource
    from referencing.exceptions import Unresolvable
    from referencing.jsonschema import DRAFT202012

    around, named = artifact.repository, named_schema(artifact, path)
    tree, folder = (around.tree, around.inner) if around else (artifact.tree, ".")
    file, _, fragment = named.partition("#")
    place = tree.locate(resolve(parent(join(folder, path)), percent_decode(file)))
    if file.startswith("/") or place.kind in (Kind.OUTSIDE, Kind.UNKNOWN):
        raise UnreadableError(f"its schema {named} is outside the project")
    if place.kind is not Kind.FILE:
        if "node_modules/" in file or tree.is_ignored(place.path):
            raise UnreadableError(f"its schema {named} is not installed")
        return [f"{path}: its schema {named} does not exist"]
    try:
        schema = _parsed(tree, place.path)
        kind = validators.validator_for(schema if isinstance(schema, dict) else {}, Draft202012Validator)
        kind.check_schema(schema)
    except (MalformedError, SchemaError) as error:
        return [f"{path}: its schema {named} is no JSON Schema: {shorten(getattr(error, 'message', str(error)), 200)}"]

    def local_file(address: str) -> "Resource[Any]":
        # A schema with an `$id` refers to its neighbours through that address.
        base = str(schema.get("$id", "")).rpartition("/")[0] + "/" if isinstance(schema, dict) else "/"
        if address.startswith(_ROOT):
            inner = address.removeprefix(_ROOT)
        elif address.startswith(base) or not is_remote(address):
            inner = resolve(parent(place.path), address.removeprefix(base))
        else:
            raise LookupError(address)
        return Resource.from_contents(_parsed(tree, percent_decode(inner)), DRAFT202012)

    registry: Any = Registry(retrieve=local_file)  # type: ignore[call-arg]
    validator = kind({"$ref": f"{_ROOT}{percent_encode(place.path)}#{fragment}"}, registry=registry)
    try:
        errors = min((list(validator.iter_errors(each)) for each in _readings(_parsed(artifact.tree, path))), key=len)
    except Unresolvable as error:
        raise UnreadableError(f"its schema refers to {error.ref}, which is not in the project") from error
    except (RecursionError, re.error) as error:
        raise UnreadableError(f"its schema {named} cannot be applied: {error}") from error
    where = (".".join(map(str, error.absolute_path)) or "<root>" for error in errors)
    return sorted(f"{path}: {at}: {shorten(error.message, 200)}" for at, error in zip(where, errors, strict=True))


def _parsed(tree: Tree, path: str) -> Any:
    """As JSON's values: a date is text."""
    document = PARSERS.get(extension(path), parse_json)(tree.content(path).text.decode())
    return json.loads(json.dumps(document, default=lambda moment: moment.isoformat()))


def _readings(document: Any) -> list[Any]:
    """With and without `$schema`. That key is for editors, so a schema that forbids unknown keys does not mean it."""
    if not isinstance(document, dict):
        return [document]
    return [{key: value for key, value in document.items() if key != "$schema"}, document]
