"""The engines are compiled on first use, whatever state the disk is in."""

import os
import subprocess
import sys

import pytest

ON_A_FULL_DISK = """
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
from ttt_pi.game.search import compiler, table
print(compiler.IS_COMPILED)
"""


def test_a_full_disk_only_stops_the_machine_code_being_kept(tmp_path):
    pytest.importorskip("resource")
    pytest.importorskip("numba")
    settings = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_DISABLE_JIT": "0"}
    said = subprocess.check_output([sys.executable, "-c", ON_A_FULL_DISK], env=settings, text=True)
    assert said == "True\n"
