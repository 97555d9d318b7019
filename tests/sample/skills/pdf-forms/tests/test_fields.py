import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).parent.parent / "scripts" / "fields.py"


def test_a_missing_form_is_an_error():
    done = subprocess.run([sys.executable, SCRIPT, "missing.pdf"], capture_output=True, text=True)
    assert "FileNotFoundError" in done.stderr
