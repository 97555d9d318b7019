"""What kind of file a name stands for, and what part it plays in its skill."""

import re
from functools import lru_cache

from auditor.model.tables.files import FileKind, Role
from auditor.parse.knowledge import load_knowledge
from auditor.parse.names import basename, extension

_EXTENSIONS: dict[FileKind, str] = {
    "markdown": "md markdown mdx mdc",
    "text": "txt rst adoc tex org",
    "source": (
        "py pyi sh bash zsh fish ps1 psm1 bat cmd js mjs cjs jsx ts mts cts tsx vue svelte astro html htm css scss less"
        " c h cc cpp hpp cs fs go rs java kt kts scala swift m mm rb php pl lua r jl dart ex exs erl hs ml clj sql sol"
        " zig nim groovy gradle applescript awk vb"
    ),
    "configuration": "toml yaml yml ini cfg conf properties tf hcl bicep mk cmake jsonc",
    "binary": (
        "png jpg jpeg gif webp ico bmp tif tiff pdf zip gz tgz bz2 xz tar 7z ttf otf woff woff2 eot mp3 mp4 mov wav"
        " pyc so dll dylib exe bin wasm jar class docx xlsx pptx sqlite db parquet onnx pt npy npz pkl"
    ),
}
_KINDS = {suffix: kind for kind, suffixes in _EXTENSIONS.items() for suffix in suffixes.split()}
_CONFIGURATION_NAMES = re.compile(r"package\.json|.*config\.json|settings\.json|dockerfile|makefile|pipfile")
_DATA_NAMES = re.compile(r"[-._]lock\.|schema|openapi|swagger|(?:^|/)(?:data|datasets?|fixtures)/")
FOLDERS = load_knowledge("knowledge/folders")
BUILT_FOLDERS = frozenset(load_knowledge("knowledge/installed")["scripts"]["built"])
# The extensions of what an agent is told to read or run.
INSTRUCTIONS = ("md", "py", "sh")
# Any project may have these, so a bare name need not mean a file of the skill.
PROJECT_FILES = re.compile(
    r"(?:skill|readme|agents|claude|changelog|contributing|code_of_conduct|license|security|design|architecture|todo"
    r"|plan|spec)\.md|license"
)
READ_BY_AGENTS: tuple[FileKind, ...] = ("markdown", "text", "source", "configuration")
_FOLDER_ROLES: dict[str, Role] = {name: role for role, names in FOLDERS["roles"].items() for name in names}
_WORDS = re.compile(r"[^a-z]+")
_ABOUT = frozenset(["readme", "changelog", "contributing", "install", "installation", "license", "notice", "history"])
_SHELL = re.compile(rb"\b(?:ba|z|da|k|fi)?sh\b")


@lru_cache(maxsize=4096)  # skills repeat each other's layout
def kind_by_name(inner: str) -> FileKind | None:
    """`inner` is the path within the skill. None for a name without an extension, which its first bytes decide."""
    suffix = extension(inner)
    kind = _KINDS.get(suffix)
    if kind is None:
        if _CONFIGURATION_NAMES.fullmatch(basename(inner).lower()):
            return "configuration"
        return "data" if suffix else None
    if kind in ("text", "configuration") and _DATA_NAMES.search(inner.lower()):
        return "data"
    return kind


@lru_cache(maxsize=4096)
def role_of(inner: str) -> Role:
    *folders, name = inner.lower().split("/")
    # The last word names the kind, as in runnable-examples or project_templates.
    kinds = [folder.strip("_").replace("_", "-").rpartition("-")[2] for folder in folders]
    roles = [_FOLDER_ROLES[kind] for kind in kinds if kind in _FOLDER_ROLES]
    if roles:
        return "fixture" if "fixture" in roles else roles[0]
    words = _WORDS.split(name.rpartition(".")[0] or name)
    if name.endswith(".py"):
        return _script_role(name, words, is_reference="references" in folders)
    if "template" in words or "templates" in words:
        return "template"
    if not {"example", "examples", "sample"}.isdisjoint(words):
        return "example"
    return "about" if words[0] == "readme" or (words[0] in _ABOUT and not folders) else "working"


def _script_role(name: str, words: list[str], *, is_reference: bool) -> Role:
    if words[0] in ("test", "conftest") or words[-1] == "test":
        return "test"
    # render_template.py is a working script; handler.template.py is not.
    if ".template." in name or words == ["template"] or (words[-1] == "template" and is_reference):
        return "template"
    return "example" if words[-1] == "reference" and is_reference else "working"


def is_shell(path: str, shebang: bytes) -> bool:
    return extension(path) in ("sh", "bash", "zsh") or bool(_SHELL.search(shebang))
