"""Small skills to ask the hosts about: those of variants.toml, each of which differs from a plain one in one way."""

import re
import tomllib
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

# Stands in a variant's folder, name, description and body, so that whichever of them a host lists tells the variant.
MARK = re.compile(r"zq[0-9a-f]{8}", re.I)
_PLAIN = {"name": "$ID", "description": "Files notes for $ID.", "keys": ""}


class Variant(NamedTuple):
    name: str
    mark: str
    # Under a host's folder of skills. Text in place of bytes is a symbolic link's target.
    files: dict[str, bytes | str]
    folder: str

    def write(self, skills: Path) -> None:
        for path, content in self.files.items():
            (skills / path).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                (skills / path).symlink_to(content)
            else:
                (skills / path).write_bytes(content)


def variant(name: str, text: str, path: str = "$ID/SKILL.md", encoding: str = "utf-8") -> Variant:
    mark = f"zq{crc32(name.encode()):08x}"
    path = path.replace("$ID", mark)
    content = text.replace("$ID", mark).encode(encoding)
    return Variant(name, mark, {path: content}, path.rpartition("/")[0])


def _entry(**parts: str) -> str:
    return "---\nname: {name}\ndescription: {description}\n{keys}---\nSteps of $ID.\n".format(**_PLAIN | parts)


def _expand(text: str) -> str:
    text = text.replace("$PLAIN", _entry()).replace("$KEYS", "name: $ID\ndescription: $TEXT\n")
    text = text.replace("$TEXT", _PLAIN["description"])
    return re.sub(r"\$(\d+)\((.+?)\)", lambda repeat: repeat[2] * int(repeat[1]), text, flags=re.S)


def _placed(name: str, place: dict) -> Variant:
    text = _expand(place.get("text", "$PLAIN")).replace("\n", place.get("line_end", "\n"))
    made = variant(name, text, place.get("path", "$ID/SKILL.md"), place.get("encoding", "utf-8"))
    for path, content in place.get("beside", {}).items():
        made.files[path.replace("$ID", made.mark)] = content.encode()
    for path, target in place.get("links", {}).items():
        made.files[path.replace("$ID", made.mark)] = target.replace("$ID", made.mark)
    return made._replace(folder=place.get("folder", made.folder).replace("$ID", made.mark))


def written_variants() -> list[Variant]:
    variants = []
    for group, cases in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items():
        for case, value in cases.items():
            name = f"{group}.{case}"
            if group == "place":
                variants.append(_placed(name, value))
            elif group == "file":
                variants.append(variant(name, _expand(value)))
            else:
                variants.append(variant(name, _entry(**{group: _expand(value) + "\n" * (group == "keys")})))
    return variants
