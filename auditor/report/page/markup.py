"""Keeps an audited repository's text from becoming HTML."""

import re
from html import escape

from auditor.parse.text import visible


def text(raw: str) -> str:
    return escape(visible(raw))


def spans(raw: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", text(raw))


def named(path: str) -> str:
    """The name first, since that is what tells one row from the next."""
    parent, _, name = path.rpartition("/")
    return f'<span class="named">{text(name)} <small>{text(parent)}</small></span>'
