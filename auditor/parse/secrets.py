"""Finds the secrets in a text and leaves them out. What counts as one is in rules/knowledge/secrets.toml."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import cycle, pairwise
from typing import Any, NamedTuple

from auditor.parse.knowledge import load_knowledge

MASK = "…"
Span = tuple[int, int]

# A shorter secret is not looked for on its own, since it would be found in ordinary words.
_SHORTEST_KNOWN = 6
# Most texts have neither of these, and so are spared the slow searches.
_LONG_WORD = b"a" * 19
_LIKE_A_SETTING = re.compile(r"""[=:"'“]| -|earer """)
_AS_WORDS = bytes(ord("a" if bytes([byte]).isalnum() or byte in b"_-" else " ") for byte in range(256))
_QUOTE = r"""(?:'"'"'|\\?["'“”‘’])"""  # noqa: RUF001
# Before a value: spaces, the sign of a block in YAML, or the start of a list.
_GAP = rf"\s*(?:[|>][+-]?\n\s*|\[\s*(?={_QUOTE}))?"
_SIGN = rf"""(?P<quoted_name>{_QUOTE})?\]?[ \t]*(?P<sign>(?:: *\w+ )?=(?![=~])>?|:[=-]?(?!:))(?P<gap>{_GAP})"""
# Without a sign: after an option, and between two strings of JSON that lack their colon.
_NO_SIGN = rf"""(?P<comma>{_QUOTE},\s*)|(?P<strings>{_QUOTE}\s+(?={_QUOTE}))|[ \t]+"""
_BARE = r"""(?:[^\s"'`;&|,()\[\]}\\]|\\(?![n"']))+"""


def redact(text: str, known: Collection[str] = ()) -> str:
    """`text` with an ellipsis for each secret, on the same lines. `known` are secrets that were found elsewhere."""
    if not known and not _secret_spans(text):
        return text
    pieces, done = [], 0
    for start, end in sorted([*_secret_spans(text), *_known_spans(text, known)]):
        if start >= done:
            pieces += [text[done:start], MASK + f"\n{MASK}" * text.count("\n", start, end)]
        done = max(done, end + text.startswith(MASK, end))
    return "".join(pieces) + text[done:] if pieces else text


def blank_out(text: str, known: Collection[str] = ()) -> str:
    """Like `redact`, for a text that is yet to be measured, parsed or searched: a secret becomes a9a9, or A9A9.

    Its length and its marks stay, so a rule that looks for a secret's shape still finds it, and so does `redact`.
    """
    for start, end in [*_secret_spans(text), *_known_spans(text, known)]:
        secret = text[start:end]
        filler = cycle("9" if secret.isdigit() else "A9" if secret.isupper() else "a9")
        blank = (next(filler) if char.isalnum() and last != "\\" else char for last, char in pairwise(" " + secret))
        text = text[:start] + "".join(blank) + text[end:]
    return text


def redact_command(command: str) -> str:
    """Also leaves out what merely may be secret in a command line: a query, a header, the value of a variable."""
    for pattern in load_knowledge("knowledge/secrets")["commands"]["patterns"]:
        command = re.sub(pattern, rf"\g<kept>{MASK}", command)
    return redact(command)


def secrets_in(text: str) -> list[str]:
    return [text[start:end] for start, end in _secret_spans(text)]


def secrets_of(settings: Mapping[str, str]) -> list[str]:
    """The secrets in named values, such as an environment. A value of several lines gives each line."""
    secrets = [secret for value in settings.values() for secret in secrets_in(value)]
    for name, value in settings.items():
        if any(_is_credential(name[:end], value) for end in _name_ends(name)):
            secrets += value.splitlines()
    return [secret.strip() for secret in secrets]


def compile_patterns() -> None:
    """Ahead of their first use, for a process that is about to fork."""
    token_pattern(), _other_patterns(), _name_patterns(), _assignment()


def token_shapes() -> list[dict[str, Any]]:
    shapes: list[dict[str, Any]] = load_knowledge("knowledge/secrets")["tokens"]
    return shapes


@cache
def token_pattern() -> re.Pattern[str]:
    """The one group that takes part in a match is the token's secret part. Its number is that of the shape, from 1."""
    # A token that was cut short ends in an ellipsis.
    shapes = "|".join(rf"(?:{each['start']})({each['rest']}|[\w.-]{{4,}}(?={MASK}))" for each in token_shapes())
    return re.compile(rf"(?:(?<![A-Za-z\d])|(?<=\\[nt])|(?<=%[23]\w)|(?<=\dm))(?:{shapes})", re.ASCII)


@lru_cache(maxsize=1 << 16)  # a path or a name comes up in many rows and findings
def _secret_spans(text: str) -> Sequence[Span]:
    spans = []
    if is_long := _LONG_WORD in text.encode(errors="replace").translate(_AS_WORDS) or MASK in text:
        tokens = token_pattern().finditer(text)
        spans += [token.span(token.lastindex or 0) for token in tokens if not _is_only_a_start(token[0])]
    if is_setting := text.startswith("-") or _LIKE_A_SETTING.search(text):
        spans += filter(None, [_named_value(text, end) for end in _name_ends(text)])
    for pattern in _other_patterns() if is_setting or (is_long and len(text) >= 64) else ():
        spans += [found.span("secret") for found in pattern.finditer(text) if not _is_harmless(found["secret"])]
    return tuple(spans)


def _is_only_a_start(text: str) -> bool:
    """What is left of a token that has been redacted, as `sk-ant-`, which would pass for a short `sk-` token."""
    return any(re.fullmatch(each["start"], text) for each in token_shapes())


@cache
def _other_patterns() -> list[re.Pattern[str]]:
    return list(map(re.compile, load_knowledge("knowledge/secrets")["elsewhere"]["patterns"]))


def _known_spans(text: str, known: Collection[str]) -> Iterator[Span]:
    for secret in (each for each in known if len(each) >= _SHORTEST_KNOWN):
        # In a regular expression or a JSON string, its marks have backslashes before them.
        pattern = "".join(char if char.isalnum() else r"\\*" + re.escape(char) for char in secret)
        yield from (found.span() for found in re.finditer(pattern, text, re.IGNORECASE))


def _name_ends(text: str) -> list[int]:
    """Where each name that may be a credential's ends."""
    lowered = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    return [found.end() for found in _name_patterns().any.finditer(lowered)]


class _NamePatterns(NamedTuple):
    any: re.Pattern[str]
    certain: re.Pattern[str]
    possible: re.Pattern[str]
    # A variable that has a certain name and then further words, as in API_KEY_OPENAI.
    qualified: re.Pattern[str]


@cache
def _name_patterns() -> _NamePatterns:
    names = {sort: "|".join(words) for sort, words in load_knowledge("knowledge/secrets")["names"].items()}
    end = rf"(?:{names['variants']})?(?![\w-])"
    word_start = r"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))"
    certain, further = rf"(?:{names['certain']}|(?:{names['keys']})[_-]?key)", r"(?:_[a-z\d]+){1,3}"
    return _NamePatterns(
        any=re.compile(rf"(?:{names['certain']}|{names['possible']})(?:{further})?{end}"),
        certain=re.compile(rf"{certain}{end}$", re.IGNORECASE),
        qualified=re.compile(rf"{certain}(?!\w*_(?:{names['pointers']})$){further}$", re.IGNORECASE),
        possible=re.compile(rf"{word_start}(?i:(?:{names['possible']}){end})$"),
    )


@cache
def _assignment() -> re.Pattern[str]:
    """What follows a name, up to the end of its value."""
    scheme = rf"(?P<scheme>(?i:{'|'.join(load_knowledge('knowledge/secrets')['values']['schemes'])}) +)?+"
    value = rf"(?P<value>(?(quote)(?:(?!(?P=quote)|”)(?:\\.|.))+|{_BARE}))"
    return re.compile(rf"(?:{_SIGN}|{_NO_SIGN})(?P<quote>{_QUOTE})?+{scheme}{value}")


def _named_value(text: str, end: int) -> Span | None:
    """The value of the name that ends there, if it is a secret."""
    if not (found := _assignment().match(text, end)):
        return None
    before = text[max(end - 100, 0) : end]
    name = re.split(r"[^\w-]", before)[-1]
    if before.endswith(f"://{name}"):  # the user in an address, whose password is found apart
        return None
    is_option = re.search(r"""(?:^|[\s"'`\[])-[\w-]*$""", before)
    if not (found["sign"] or found["strings"] or is_option):
        return None
    if not _is_credential(name, found["value"]) or not (found["quote"] or _is_literal(name, found, before)):
        return None
    return None if not found["sign"] and found["value"].startswith("-") else found.span("value")


def _is_credential(name: str, value: str) -> bool:
    patterns, is_variable = _name_patterns(), name.isupper() and "_" in name
    is_named = (
        patterns.certain.search(name)
        or (patterns.possible.search(name) and (is_variable or _looks_random(value)))
        or (is_variable and patterns.qualified.search(name) and _looks_random(value))
    )
    return bool(is_named) and not _is_harmless(value) and value.lower() != name.lower()


def _is_literal(name: str, found: re.Match[str], before: str) -> bool:
    """Whether a value without quotes is the secret itself, rather than code or the next word of a sentence."""
    value, sign, after = found["value"], found["sign"] or "", found.string[found.end() : found.end() + 1]
    if after in ("(", "[") or "<" in value or re.fullmatch(r"[a-z_]+(?:\.[A-Za-z_]+)+!?", value):
        return False
    if found["scheme"] or _looks_random(value) or (not sign and value.isalnum() and not value.islower()):
        return True
    if "\n" in (found["gap"] or ""):
        return False
    if sign == ":":
        is_key = re.search(r"""(?:^|[\n{,"'])[ \t-]*[\w-]*$""", before) and after in ("", "\n", ",", "}", '"', "'")
        return bool((found["gap"] or found["quoted_name"]) and (is_key or any(map(str.isdigit, value))))
    return any(map(str.isdigit, value)) or name.isupper() or (not found["gap"] and after not in (",", ")"))


def _looks_random(value: str) -> bool:
    """Whether it mixes letters and digits as no word, version or date does."""
    return any(len(part) > 6 and not (part.isalpha() or part.isdigit()) for part in re.findall(r"[A-Za-z\d]+", value))


def _is_harmless(value: str) -> bool:
    patterns = load_knowledge("knowledge/secrets")["values"]["harmless"]
    return not value[:1].strip() or any(re.match(pattern, value) for pattern in patterns)
