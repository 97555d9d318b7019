"""The HTML and SVG templates. Every value that goes into one is escaped, with its control characters spelt out."""

import re
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from auditor.parse.text import counted, visible


def _spelt_out(value: Any) -> Any:
    return visible(value) if type(value) is str else value


def _with_code_spans(text: str) -> Markup:
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(visible(text)))))


_TEMPLATES = Environment(
    loader=PackageLoader(__name__, ""),
    autoescape=True,
    finalize=_spelt_out,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters |= {"counted": counted, "spans": _with_code_spans, "thousands": "{:,}".format}


def render(template: str, /, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)


def source(name: str) -> Markup:
    """A style sheet or script of our own, to go into a template as it is."""
    return Markup(files(__name__).joinpath(name).read_text("utf-8"))
