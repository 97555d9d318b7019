"""Text as people save it, read as UTF-8 with LF line ends."""

import json
import os
import re
import stat
from io import FileIO
from typing import NamedTuple
from zlib import crc32

from auditor.model import limits
from auditor.model.errors import InputError, UnreadableError

_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
# Controls, line and direction marks, lone surrogates and carried bytes: nothing a reader should be shown raw.
_UNSEEN = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\uf780-\uf7ff\ufeff\U000e0000-\U000e007f]"
)
_SKETCH_SIZE = 8
_SAMPLED_LINE = re.compile(rb"\n([A-Zd].*)")
_IN_EVERY_FILE = {crc32(b""), crc32(b"---"), crc32(b"```")}


class Content(NamedTuple):
    raw: bytes
    mode: int
    # UTF-8 with LF line ends.
    text: bytes
    encoding: str

    @property
    def is_binary(self) -> bool:
        return looks_binary(self.text)


def looks_binary(data: bytes) -> bool:
    return data.find(0, 0, 8192) >= 0


def comparable_bytes(data: bytes) -> bytes:
    """For a digest, which a byte order mark or a checkout's line ends must not change."""
    return data if looks_binary(data) else data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")


def read_file(path: str, limit: int = limits.FILE_BYTES) -> tuple[bytes, int]:
    """A regular file's bytes and mode. It never waits on a pipe or a device."""
    try:
        descriptor = os.open(path, _FLAGS)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise UnreadableError("not a regular file")
            if status.st_size > limit:
                raise UnreadableError(f"larger than the limit of {limit} bytes")
            return FileIO(descriptor, closefd=False).readall(), status.st_mode
        finally:
            os.close(descriptor)
    except OSError as error:
        raise UnreadableError(error.strerror or "cannot be read") from error


def normalise(data: bytes) -> tuple[bytes, str]:
    """Valid UTF-8 with LF line ends and no byte order mark, and the name of what `data` was in.

    As to a host, a byte that is not UTF-8 becomes U+FFFD. The tables call such text `cp1252`.
    """
    encoding = "utf-8"
    if not data.isascii():
        saved, encoding = data, json.detect_encoding(data)
        text = saved.decode(encoding, "replace")
        data = saved if encoding == "utf-8" and "\ufffd" not in text else text.encode()
        if encoding.startswith("utf-8"):
            encoding = "utf-8" if data is saved or saved.endswith(data) else "cp1252"
    return (data.replace(b"\r\n", b"\n") if b"\r" in data else data), encoding


def read_content(path: str, limit: int = limits.FILE_BYTES) -> Content:
    raw, mode = read_file(path, limit)
    return Content(raw, mode, *normalise(raw))


def read_input(path: str, limit: int = limits.FILE_BYTES) -> str:
    """The text of a file that the user named, or an error that names it."""
    try:
        text = read_content(path, limit).text.decode()
    except UnreadableError as error:
        raise InputError(f"{path}: {error}") from error
    return text if "\n" in text else text.replace("\r", "\n")


def count_lines(data: bytes) -> int:
    return data.count(b"\n") + (bool(data) and not data.endswith(b"\n"))


def sketch(data: bytes) -> str:
    """The smallest hashes of the distinct lines: unmoved by reordering or blank lines, and by most edits."""
    # Where there are enough, the lines that start with a capital or `d` are a sample at a tenth of the cost.
    lines = _SAMPLED_LINE.findall(b"\n" + data)
    hashes = set(map(crc32, lines if len(lines) >= _SKETCH_SIZE else data.split(b"\n")))
    hashes -= _IN_EVERY_FILE
    return "".join([f"{value & 0xFFFF:04x}" for value in sorted(hashes)[:_SKETCH_SIZE]])


def visible(text: str) -> str:
    """One line in which every control character is spelt out."""
    return text if text.isprintable() else _UNSEEN.sub(_spell, text)


def _spell(match: re.Match[str]) -> str:
    code = ord(match[0])
    if 0xF780 <= code <= 0xF7FF or 0xDC80 <= code <= 0xDCFF:
        return f"\\x{code & 0xFF:02x}"
    return match[0].encode("unicode_escape").decode()


def encodable(text: str) -> str:
    """`text` without the lone surrogates that an escape in JSON or YAML can produce."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


class LineIndex:
    """Turns offsets into line numbers, in time linear in the text when they come in order."""

    def __init__(self, data: bytes) -> None:
        self._data, self._offset, self._line = data, 0, 1

    def at(self, offset: int) -> int:
        if offset >= self._offset:
            self._line += self._data.count(b"\n", self._offset, offset)
        else:
            self._line -= self._data.count(b"\n", offset, self._offset)
        self._offset = offset
        return self._line
