import shutil
import signal
from pathlib import Path

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("repositories")

from repositories import Repository  # noqa: E402

# A shell starts a background job with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# `--hypothesis-profile fuzz` searches at random, for minutes.
settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.register_profile("fuzz", max_examples=5000, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture
def repo(tmp_path):
    """Two skills that pass every rule. Git is not set up until the first commit."""
    return Repository(tmp_path / "repo").fill()


@pytest.fixture
def project(tmp_path):
    return Repository(tmp_path / "project")


@pytest.fixture
def sample(project):
    """A copy of the repository that the manual's examples run on, with two commits."""
    shutil.copytree(Path(__file__).parent / "sample", project.root, dirs_exist_ok=True)
    return project.commit().commit({"notes.txt": ""})
