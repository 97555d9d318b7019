"""Follows a finding's remedy to the letter, as an agent does that has read nothing else."""

import json
import posixpath
import re
import shutil

_WORD = r"(.+?)(?:\.$|[:,.] )"
_REPLACES = r"The file is(?: probably)?|It is (?:now|probably)|unless you meant|Claude Code's is|[Ww]rite"


def follow(root, finding, row):
    """Edits the files under `root`, and gives the path and line of the edit. None if the remedy names no edit."""
    for pattern, edit in _EDITS:
        if named := re.search(pattern, finding.remedy):
            return edit(root, finding, row, *named.groups())
    return None


def _faulty_text(row, new):
    """What the finding quotes as wrong."""
    if hasattr(row, "fragment"):
        return f"#{row.fragment}"
    if hasattr(row, "has_default"):
        return f"${{{row.name}}}", f"${row.name}"
    if hasattr(row, "fits"):
        return row.key.rpartition(".")[2] if row.found == "unknown" else row.found.strip('"')
    if getattr(row, "quoting", "") == "no_braces" and "/" not in new:
        return f"${row.variable}"
    if hasattr(row, "called"):
        return row.written.removeprefix("/")
    if hasattr(row, "quoting"):
        return (f'\\"{row.written}\\"', row.written) if new.startswith('"') else row.written
    return "@" * new.startswith("@") + (getattr(row, "written", "") or getattr(row, "task", "") or row.command)


def _replace(root, finding, old, new):
    """On the finding's line: a link's destination if it is one, or else wherever it stands as a word."""
    file = root / finding.path
    lines = file.read_bytes().decode().split("\n")
    at, words = finding.line - 1, "|".join(map(re.escape, [old] if isinstance(old, str) else old))
    new = json.dumps(new)[1:-1] if finding.path.endswith(".json") else new
    for pattern in (rf"(?<=\]\()(?:{words})", rf"(?:(?<![\w.-])|(?=#))(?:{words})(?![a-zA-Z0-9-]|\.\w)"):
        lines[at], count = re.subn(pattern, lambda _: new, lines[at])
        if count:
            file.write_bytes("\n".join(lines).encode())
            return finding.path, finding.line
    raise LookupError(f"{finding.path}:{finding.line} does not hold {old}")


def _write(root, finding, row, new):
    return _replace(root, finding, _faulty_text(row, new), new)


def _rename_key(root, finding, row, new):
    if hasattr(row, "misspelt_key"):
        return _replace(root, finding, row.misspelt_key, new)
    return _replace(root, finding, row.resembles if row.type == "absent" else row.key, new)


def _move(root, finding, _row, path):
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / finding.path).rename(root / path)
    return path, None


def _move_page(root, finding, row, path):
    def from_the_new_place(link):
        return posixpath.relpath(posixpath.join(posixpath.dirname(finding.path), link[0]), posixpath.dirname(path))

    file = root / finding.path
    file.write_text(re.sub(r"(?<=\]\()[\w.][^:)\s]*(?=\))", from_the_new_place, file.read_text("utf-8")), "utf-8")
    return _move(root, finding, row, path)


def _copy_in(root, finding, row, path):
    """Beside the page, which lies in the skill or plugin."""
    copy = (root / finding.path).with_name(posixpath.basename(path))
    (shutil.copytree if (root / path).is_dir() else shutil.copy)(root / path, copy)
    return _write(root, finding, row, f"./{copy.name}")


def _rename_entry(root, finding, row):
    return _move(root, finding, row, f"{row.folder}/SKILL.md")


def _make_a_skill(root, finding, row, path):
    file, name = root / finding.path, path.split("/")[-2]
    file.write_bytes(f"---\nname: {name}\ndescription: Does its work.\n---\n".encode() + file.read_bytes())
    return _move_page(root, finding, row, path)


def _import(root, finding, _row, statement):
    file = root / finding.path
    file.write_bytes(f"{statement}\n".encode() + file.read_bytes())
    return finding.path, finding.line + 1


def _move_filter(root, finding, _row, quoted):
    old = json.loads(quoted)
    _replace(root, finding, old, old.partition("(")[0])
    file = root / finding.path
    file.write_text(re.sub(r'"type":', lambda key: f'"if": {quoted}, {key[0]}', file.read_text("utf-8")), "utf-8")
    return finding.path, finding.line


_EDITS = [
    (r"^Write `([^`]+)`\.$", _write),
    (r"^Rename it to SKILL\.md", _rename_entry),
    (r"^Rename it to (\S+) with `git mv`", _move),
    (r"^Rename \S+ to (\S+)\.$", _rename_key),
    (r"^Move (?:it to|its hooks into) (\S+)\.$", _move),
    (r"move it to (\S+), .* give it a name", _make_a_skill),
    (r"^Move it to (\S+), and correct the paths", _move_page),
    (r"^If you mean (\S+), copy it", _copy_in),
    (r"^Add `(import \S+)`", _import),
    (r'add "if": (".*") to each hook', _move_filter),
    (rf"(?:{_REPLACES}) (?!it |the |one |their |[`{{]){_WORD}", _write),
]
