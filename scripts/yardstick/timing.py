# SPDX-License-Identifier: GPL-2.0
"""Time a command."""
import os
import shlex
import subprocess
import tempfile
import time


def timed(command: list[str]) -> tuple[float, int]:
    """Wall seconds and peak MiB of a first run: no cache of an earlier one is in reach."""
    with tempfile.TemporaryDirectory() as home:
        start = time.monotonic()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                                 env={**os.environ, "DEBUGINFOD_URLS": "", "HOME": home})
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.monotonic() - start
    if status:
        raise SystemExit(f"failed: {shlex.join(command)}")
    return seconds, usage.ru_maxrss >> 10
