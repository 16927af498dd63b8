"""Compiled loops are kept for the next process, even with read-only code and no home."""

import os
import subprocess
import sys

PROGRAM = """
from hicdelta.compiled import kernel

@kernel("f8(f8)")
def twice(x):
    return 2 * x

print(twice(2), sum(twice.stats.cache_hits.values()))
"""


def test_kernels_are_cached_in_a_private_folder_where_nothing_else_can_be_written(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    blocked = tmp_path / "__pycache__"
    blocked.touch()  # a file in a folder's place stops root too
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA")}
    environment |= {"HOME": str(blocked), "XDG_CACHE_HOME": str(blocked), "TMPDIR": str(tmp_path)}
    command = [sys.executable, tmp_path / "program.py"]
    printed = [subprocess.check_output(command, env=environment, text=True).split() for _ in range(2)]
    assert printed == [["4.0", "0"], ["4.0", "1"]]
    assert (tmp_path / f"hicdelta-kernels-{os.getuid()}").stat().st_mode & 0o777 == 0o700
