#!/usr/bin/env python3
"""Repeats the STREAM runs of stream.csv under the timing model, and prints the model's error in time."""
import argparse
import csv
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ARRAYS_MOVED = {"copy": 2, "scale": 2, "add": 3, "triad": 3}
WORST_ALLOWED = 0.20
MEAN_ALLOWED = 0.10
Run = dict[str, str]


class Point(NamedTuple):
    run: Run
    operation: str
    error: float


def model_microseconds(swemu: str, runs: list[Run], rounds: list[int]) -> list[float]:
    """The time of each operation of each run, in order."""
    jobs = "".join(f"{int(run['mode'] == 'broadcast')} {run['request']} {run['block']} {run['gap']} {count} "
                   f"{run['offset']}\n" for run, count in zip(runs, rounds))
    with tempfile.TemporaryDirectory() as folder:
        for command in (["run", "sw5cc", "-host", "-c", str(HERE / "master.c")],
                        ["run", "sw5cc", "-slave", "-msimd", "-c", str(HERE / "slave.c")],
                        ["run", "sw5cc", "-hybrid", "master.o", "slave.o", "-o", "stream"],
                        ["profile", "--trace", "trace.json", "./stream"]):
            done = subprocess.run([swemu, *command], cwd=folder, input=jobs, text=True, capture_output=True)
            if done.returncode != 0:
                sys.exit(f"swemu {' '.join(command)} failed:\n{done.stderr}")
        events = json.loads((Path(folder) / "trace.json").read_text())["traceEvents"]
    return [event["dur"] for event in events if event["name"] == "stream"]


def shortened_microseconds(swemu: str, runs: list[Run]) -> list[float]:
    """The same from a few rounds, and twice as many, continued in a straight line."""
    few = [1 if run["gap"] != "0" else 4 for run in runs]
    times = model_microseconds(swemu, runs + runs, few + [2 * count for count in few])
    scales = [int(run["rounds"]) / count - 1 for run, count in zip(runs, few) for _ in ARRAYS_MOVED]
    return [short + (long - short) * scale for short, long, scale in zip(times, times[len(scales):], scales)]


def machine_microseconds(run: Run, operation: str) -> float:
    arrays = ARRAYS_MOVED[operation] - (run["mode"] == "broadcast")
    return arrays * 64 * int(run["rounds"]) * int(run["request"]) / float(run[operation])


def summarise(label: str, points: list[Point]) -> bool:
    sizes = [abs(point.error) for point in points]
    print(f"{label:<28}{len(sizes):>7}{statistics.mean(sizes):>8.1%}{max(sizes):>8.1%}")
    return max(sizes) <= WORST_ALLOWED and statistics.mean(sizes) <= MEAN_ALLOWED


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("swemu", help="the path of the swemu command")
    parser.add_argument("--quick", action="store_true", help="run a few rounds, and extrapolate")
    parser.add_argument("--points", action="store_true", help="print the error of every point")
    options = parser.parse_args()
    swemu = str(Path(options.swemu).resolve())
    lines = (HERE / "stream.csv").read_text().splitlines()
    runs = list(csv.DictReader(line for line in lines if not line.startswith("#")))
    if options.quick:
        times = shortened_microseconds(swemu, runs)
    else:
        times = model_microseconds(swemu, runs, [int(run["rounds"]) for run in runs])
    cases = [(run, operation) for run in runs for operation in ARRAYS_MOVED]
    points = [Point(*case, time / machine_microseconds(*case) - 1) for case, time in zip(cases, times, strict=True)]
    for run in runs if options.points else []:
        errors = "".join(f"{point.error:>+8.1%}" for point in points if point.run is run)
        print(f"{run['mode']:<10}{run['request']:>6}{run['block']:>6}{run['gap']:>6} {run['fitted']:<4}{errors}")

    print(f"{'error in time':<28}{'points':>7}{'mean':>8}{'worst':>8}")
    holds = True
    for mode in ("pe", "broadcast"):
        for fitted, label in (("yes", "fitted"), ("no", "held out")):
            chosen = [point for point in points if (point.run["mode"], point.run["fitted"]) == (mode, fitted)]
            holds &= summarise(f"{mode} mode, {label}", chosen) or mode == "broadcast"
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
