"""The names that only a host's maker may give a marketplace."""

import re
from typing import Any

from auditor.collect.plugins.shapes import Part


def unless_reserved(name: Part, marketplace: dict[str, Any], host: dict[str, Any]) -> Part:
    """A marketplace's `name`, marked as a fault if it is reserved and the owner is not the host's maker.

    Who publishes a repository is not written in it, so the marketplace's `owner` is believed.
    """
    is_reserved = re.fullmatch(host.get("reserved_names", "(?!)"), name.value)
    if not is_reserved or host["maker"] in str(marketplace.get("owner")).lower():
        return name
    return name._replace(found=f'"{name.value}"', wanted="a name that is not reserved")
