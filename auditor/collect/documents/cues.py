"""Tells a path that an author means in earnest from an example, an output or the user's own file.

The cues are English. In other languages only the structural ones apply.
"""

import re
from bisect import bisect_right
from functools import cached_property, lru_cache, partial

from auditor.collect.documents.mentions import Mention, line_around
from auditor.collect.documents.surroundings import introduction, sample_documents, sentence_around
from auditor.parse.markdown import Document

_NEAR = r"(?:\W+\w+){0,3}\W*$"
_FOR_EXAMPLE = re.compile(
    r"\b(?:e\.g|eg|for example|for instance|such as|might|could|would)\b|[❌✗]"
    r"|^\W*(?:bad|good|wrong|incorrect|example)\W*:"
    rf"|\b(?:like|not|never|avoid|instead of|rather than|formerly|previously)\b(?:\W+(?:use|write|run|python3?))?\W*$"
    rf"|\b(?:don't|do not){_NEAR}",
    re.IGNORECASE,
)
_TOLD_TO_READ = re.compile(
    r"\b(?:see|read|load|consult|follow|refer to|references?|run|open)\W*(?:(?:the|also|python3?|bash|node)\W+)*$", re.I
)
_OUTPUT = re.compile(
    r"\b(?:creat(?:e|es|ed|ing)|generat(?:e|es|ed|ing)|writ(?:e|es|ten|ing)|sav(?:e|es|ed|ing)|outputs?|produces?|adds?"
    r"|stor(?:e|es|ed)|put|place|moves?|renam\w+|emits?|exports?|append|log|record|cached?)\b"
    r"(?:(?:\W+\w+){0,2}|.{0,80}\b(?:to|in|into|as|at|under))\W*$",
    re.IGNORECASE,
)
_NOT_OURS = re.compile(
    r"\b(?:your|their|user'?s|project'?s?|repo(?:sitory)?(?:'s)?|upstream|existing|optional(?:ly)?|planned|future)\b"
    + _NEAR
    + r"|\b(?:if|whether|unless|no)\W*$",
    re.IGNORECASE,
)
_RETRACTED = re.compile(
    r"^\W*(?:\w+\W+){0,2}(?:(?:if|when) (?:it |they |one )?(?:is )?(?:exists?|present|available|any)|optional|would"
    r"|(?:is|are|be|gets?) (?:\w+ )?(?:created|generated|written|saved|produced|removed|deleted)|to be \w+ed"
    r"|(?:in|from|of) (?:your|the (?:user|target|project|repo|upstream|cloned)))\b"
    r"|\b(?:coming soon|todo|planned|(?<=\()future|not (?:yet|included|bundled|shipped)|does not exist)\b",
    re.IGNORECASE,
)
_SOMEBODY_ELSES = re.compile(rb"(?i)\b(?:your|user'?s|project|repo(?:sitory)?|bad|good|wrong|incorrect)\b")
_LISTS_NO_FILES = re.compile(rb"(?im)^\W*(?:deleted|removed)\b|\bexamples of\b|^\|.*\| *example *\|")
_LISTS_OTHERS_FILES = re.compile(rb"(?i)\b(?:your|project|repo(?:sitory)?|lives? in)\b")
_BYGONE = re.compile(
    r"\b(?:consolidated|migrated|distilled|condensed|inlined|retired|superseded)\b|\boriginal\W*$", re.I
)
# Late in a sentence, a path must be brought in by one of these. After any other word it is merely talked about.
_DIRECTS = re.compile(
    r"\b(?:see|read|load|consult|follow(?:ing)?|refer|run|open|use|using|check|copy|apply|execute|call|invoke|review)s?\b"
    r"|\b(?:in|at|to|from|with|via|per|by|through|against|under|and|or|the|is|are|needs?|requires?|includes?|contains?"
    r"|ships?|bundle[sd]|included|provided|script|file|helper|template|guide|reference|document|module|schema)\W*$"
    r"|(?:^|[^\sa-z*`])[\s*`]*$",
    re.IGNORECASE,
)
_SAMPLE_NAME = re.compile(
    r"(?:^|/)(?:(?i:foo|bar|baz|xyz|x|name|file|file_?name|script|script[-_]name|example|(?:my|your|some)[-_][\w-]+)"
    r"|[\w-]*[a-z_-]N)\.\w+$"
)
_BLANK = re.compile(rb"\[[A-Za-z][\w /-]*\](?![(\[])|\{\{?\w+\}")
_SAMPLE_SKILL = re.compile(rb"\n[ \t]*---\n[ \t]*name:.*\n[ \t]*description:")
_AUTHORING = (b"SKILL.md", b"plugin.json", b"hooks.json")
_CAPTION_END = re.compile(rb"[`*:)]*[ \t]*\n\s*```")
_CAPTION_LABEL = re.compile(r"\W*file(?:name)?\W*$|#+ .*\(`?$", re.IGNORECASE)
_ITEM_START = re.compile(r"(?:^\s*(?:[-*+]|\d+\.|#+)\s|\||[:→]|\b(?:[Uu]se|[Cc]opy|[Tt]emplate(?: in| at)?))[\s*`]*$")
_ANOTHER_SKILLS = re.compile(r"['\u2019]s(?: [\w-]+)?[\s*]*$")
_OWN = re.compile(r"\b(?:this|the) skill['\u2019]s", re.IGNORECASE)
_ELSEWHERE = (b"git clone", b"cloned ", b" checkout", b"repo root", b"repository root", b"docker run", b"docker exec")
_OTHER_ROOT = re.compile(
    rb"/scripts/(?<=[A-Z}]/scripts/)(?<!SKILL_DIR/scripts/)(?<!SKILL_DIR}/scripts/)(?<!Dir}/scripts/)"
)
_LOADER = re.compile(r"(?:\b(?:require|import)\(|\bfrom |\b(?:node|tsx|ts-node|bun(?: run)?) )[\"']?$")
_COPY_TARGET = re.compile(r"\b(?:cp|mv|ln|rsync|mkdir|clone|-o)\b(?:\s+-\w+)*\s+\S+\s+[\"']?$|\bmkdir\b")


def works_on_other_code(text: bytes) -> bool:
    """Whether a document is about some other checkout or image, which has scripts and assets of its own."""
    lower = text.lower()
    return any(words in lower for words in _ELSEWHERE) or text.count(b"`src/") > 2 or bool(_OTHER_ROOT.search(text))


class Cues:
    def __init__(self, document: Document) -> None:
        self._document = document
        # Several questions in a row are asked of each mention.
        self._sentence = lru_cache(1)(partial(sentence_around, document))
        self._introduction = lru_cache(1)(partial(introduction, document))

    @cached_property
    def teaches_authoring(self) -> bool:
        """A guide to writing skills or plugins is full of the paths of imaginary ones."""
        data, start = self._document.data, self._document.body_start
        named = sum(data.count(name, start) for name in _AUTHORING) - data.count(b"/SKILL.md", start)
        return named >= 5 or bool(_SAMPLE_SKILL.search(data, start))

    @cached_property
    def form_start(self) -> int:
        """Where an unfenced form for the skill's output starts: at a second title, with a blank to fill in."""
        data = self._document.data
        titles = [heading for heading in self._document.headings if heading.level == 1][1:]
        return next((start for start, end, _ in titles if _BLANK.search(data, start, end)), len(data))

    @cached_property
    def _samples(self) -> list[range]:
        return sample_documents(self._document.data)

    def is_in_sample(self, offset: int) -> bool:
        index = bisect_right(self._samples, offset, key=lambda sample: sample.start)
        return index > 0 and offset in self._samples[index - 1]

    def is_example(self, mention: Mention) -> bool:
        """An example or counter-example, or the place that an install step copies to."""
        command = line_around(self._document.data, mention.start, mention.end)[0]
        return bool(_FOR_EXAMPLE.search(self._sentence(mention)[0]) or _COPY_TARGET.search(command))

    def is_no_promise(self, mention: Mention) -> bool:
        """An output, an optional file, a made-up name, a caption, a file that was, or one of the user's."""
        data, region = self._document.data, self._document.region_at(mention.start)
        if _SAMPLE_NAME.search(mention.written) or self.is_in_sample(mention.start):
            return True
        if region and region.kind == "block":
            lead_in = data[max(0, region.start - 256) : region.start].rstrip().rpartition(b"\n")[2]
            return bool(_SOMEBODY_ELSES.search(lead_in))
        before, after = self._sentence(mention)
        if _RETRACTED.search(after) or (_ANOTHER_SKILLS.search(before) and not _OWN.search(before)):
            return True
        if _LISTS_NO_FILES.search(self._introduction(mention)):
            return True
        if _TOLD_TO_READ.search(before):
            return False
        is_caption = _CAPTION_END.match(data, mention.end) and (
            not any(map(str.isalnum, before)) or _CAPTION_LABEL.match(line_around(data, mention.start, mention.end)[0])
        )
        in_passing = not mention.written.startswith(("$", "{")) and not _DIRECTS.search(before)
        is_bygone = _BYGONE.search(before) or _BYGONE.search(after)
        return bool(is_caption or in_passing or is_bygone or _OUTPUT.search(before) or _NOT_OURS.search(before))

    def is_listed_as_anothers(self, mention: Mention) -> bool:
        return bool(_LISTS_OTHERS_FILES.search(self._introduction(mention).partition(b"\n")[0]))

    @cached_property
    def sets_skill_variable(self) -> bool:
        return b"SKILL_DIR=" in self._document.data

    def is_module(self, mention: Mention) -> bool:
        """Whether it is handed to a JavaScript loader, which adds the extension itself."""
        return bool(_LOADER.search(line_around(self._document.data, mention.start, mention.end)[0]))

    def is_offered(self, mention: Mention) -> bool:
        """Whether the reader is sent to it, or it heads an item in a list of resources."""
        before = self._sentence(mention)[0]
        return bool(_TOLD_TO_READ.search(before) or _ITEM_START.search(before))

    def words_around(self, mention: Mention) -> set[str]:
        nearby = self._document.data[max(0, mention.start - 160) : mention.end + 80]
        return set(re.findall(r"[\w-]+", nearby.decode(errors="ignore")))
