import subprocess
import sys
import unittest
from pathlib import Path

SCRIPT = Path(__file__).parent.parent / "scripts" / "group.py"


class GroupTest(unittest.TestCase):
    def test_a_fix_is_listed_as_fixed(self):
        notes = subprocess.check_output([sys.executable, SCRIPT], input="Fix totals\n", text=True)
        self.assertEqual(notes, "## Fixed\n- Fix totals\n")


if __name__ == "__main__":
    unittest.main()
