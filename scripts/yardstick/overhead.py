# SPDX-License-Identifier: GPL-2.0
"""How much perf record --data-type slows a program, and whether that recording gives a verdict."""
import json
import math
import os
import subprocess
import tempfile
from pathlib import Path

WORKLOADS = "arithmetic", "misses", "false-sharing", "switches"


def interval_of_median(values: list[float]) -> tuple[float, float]:
    """At 95%, whatever their distribution."""
    ordered, reach = sorted(values), math.ceil(0.98 * math.sqrt(len(values)))
    return ordered[len(values) // 2 - reach], ordered[len(values) // 2 + reach]


def measure(perf: str, name: str, pairs: int) -> tuple[list[float], float, int]:
    """The slowdown of each pair of laps in percent, the seconds recorded, and the verdicts."""
    control, ack = os.pipe(), os.pipe()
    with tempfile.TemporaryDirectory() as folder:
        program, data = Path(folder, "overhead"), Path(folder, "perf.data")
        subprocess.run(["gcc", "-O2", "-g", "-pthread", Path(__file__).with_suffix(".c"),
                        "-o", program], check=True)
        output = subprocess.run(
            [perf, "record", "--data-type", "-N", "-o", data,
             f"--control=fd:{control[0]},{ack[1]}",
             program, name, str(pairs), str(control[1]), str(ack[0])],
            pass_fds=control + ack, capture_output=True, check=True)
        profile = subprocess.check_output([perf, "annotate", "-i", data, "--type-json=-"],
                                          stderr=subprocess.DEVNULL)
    for descriptor in control + ack:
        os.close(descriptor)
    laps = [[*map(int, line.split())] for line in output.stdout.splitlines()]
    return ([100 * (on / off - 1) for off, on in laps], sum(on for _, on in laps) / 1e9,
            len(json.loads(profile)["sharing"]))
