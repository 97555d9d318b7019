"""All that a rule's rows can come from."""

from typing import NamedTuple

from auditor.model.baseline import Baseline
from auditor.model.config import Config
from auditor.model.facts import Facts
from auditor.model.request import Request


class Context(NamedTuple):
    facts: Facts
    config: Config
    request: Request
    baseline: Baseline | None = None
    # The facts of the revision that these are compared with, under `--since` and in `diff`.
    earlier: Facts | None = None
