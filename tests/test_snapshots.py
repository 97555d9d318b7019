"""Whole outputs on the sample. `make docs` rewrites them, so that a change in any word shows in the diff."""

import pytest
from snapshots import COMMANDS, FOLDER, output_of


@pytest.mark.parametrize("name", COMMANDS)
def test_the_output_is_as_recorded(tmp_path, name):
    assert output_of(name, tmp_path) == (FOLDER / name).read_text("utf-8")
