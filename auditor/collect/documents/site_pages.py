"""Tells a page that was copied from a web site, whose marks follow that site's rules and are not ours to mend."""

import re

from auditor.parse.names import basename

# A route of the site, a directive of GitBook or Hugo, or a fragment as Sphinx names them.
_SIGNS = (rb"\]\((?:/[\w/-]++[)#]|[^\s#)]*+#[\w-]++\.\w++\.)", rb"\{(?:% (?:hint|code|tab|embed|content-ref)\b|\{< )")


def is_from_a_site(path: str, data: bytes) -> bool:
    """An llms.txt is a whole site in one page."""
    name = basename(path)
    return name.startswith("llms") or (name != "SKILL.md" and any(re.search(sign, data) for sign in _SIGNS))
