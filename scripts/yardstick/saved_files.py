# SPDX-License-Identifier: GPL-2.0
"""What it costs to view a saved file, and to add up many."""
import itertools
import statistics
import tempfile
from pathlib import Path

import score
from gate import away_from_source
from timing import timed


def views(perf: str, case: Path, options: list[str], runs: int) -> list[float]:
    """The file's MiB; then the time to save it, and that of each view, over a plain report's."""
    *env, perf = away_from_source(perf)
    plain = env + score.report_command([perf], case, "sym,symoff")
    with tempfile.NamedTemporaryFile() as file:
        commands = [score.perf_command([perf], case, "annotate", "--type-json", file.name)]
        commands += [[perf, "annotate", "--stdio", "-i", file.name, option] for option in options]
        ratios = [statistics.median(timed(env + command)[0] / timed(plain)[0]
                                    for _ in range(runs))
                  for command in commands]
        return [Path(file.name).stat().st_size / 2**20, *ratios]


def sums(perf: str, files: list[Path], amount: int, runs: int) -> tuple[int, str, int]:
    """The MiB of that many of the files, which may repeat; their sum's seconds and peak MiB."""
    files = list(itertools.islice(itertools.cycle(files), amount))
    command = [*away_from_source(perf), "annotate", "--type-json=-",
               *(f"--input={file}" for file in files)]
    results = [timed(command) for _ in range(runs)]
    return (sum(file.stat().st_size for file in files) >> 20,
            f"{statistics.median(seconds for seconds, _ in results):.2f}",
            max(mib for _, mib in results))
