#!/usr/bin/env -S python3 -B
"""Measures swemu against native builds of the same kernels. Every figure is a ratio within this run."""
import argparse
import subprocess
import sys
import time
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Callable

from programs import BENCH, Word, Workshop, alternately, output_of, result_of, seconds_of, source_of
from table import at_least, at_most, row


@dataclass
class Kernel:
    name: str
    count: int
    rounds: int
    spawns: int
    floor_target: float = 0  # at most this many times as long
    threads_target: float = 0  # at least this many times as fast

    def arguments(self, divisor: int = 1) -> list[Word]:
        return [self.count, self.rounds, max(1, self.spawns // divisor)]


KERNELS = {kernel.name: kernel for kernel in [
    Kernel("first", 64 * 1000, 0, 2000, floor_target=1.3, threads_target=8),
    Kernel("triad", 4 << 20, 0, 20, floor_target=1.1),
    Kernel("stencil", 2050 * 2050, 0, 20, floor_target=1.1),
    Kernel("gemm", 256 * 256, 0, 200, floor_target=1.1),
    Kernel("empty", 64, 0, 3000, threads_target=100),
    Kernel("barrier", 64, 1000, 4, threads_target=60),
    Kernel("messages", 64, 1000, 4, threads_target=30),
    Kernel("lock", 64, 2000, 20),
    Kernel("summa", 256 * 256, 0, 100, floor_target=1.8),
    Kernel("pro/stream", 4 << 20, 0, 20, floor_target=1.1),
    Kernel("pro/gemm", 512 * 512, 0, 40, floor_target=1.1),
    Kernel("pro/sparse", 2 << 20, 0, 40, floor_target=1.1),
    Kernel("pro/summa", 512 * 512, 0, 40, floor_target=1.3),
]}


def engine(shop: Workshop, kernels: list[Kernel], repeats: int) -> None:
    row("kernel", "microseconds", "times floor", "times as fast as threads")
    for kernel in kernels:
        has_threads = not kernel.name.endswith(("summa", "lock"))
        ways = ["floor"] * bool(kernel.floor_target) + ["threads"] * has_threads
        programs = [shop.emulated(kernel.name)] + [shop.native(kernel.name, way) for way in ways]
        own, *others = seconds_of([[program, *kernel.arguments()] for program in programs], repeats)
        seconds = dict(zip(ways, others))
        floor = at_most(own / seconds["floor"], kernel.floor_target) if "floor" in seconds else ""
        threads = f"{seconds['threads'] / own:.1f}" if "threads" in seconds else ""
        if kernel.threads_target:
            threads = at_least(seconds["threads"] / own, kernel.threads_target)
        row(kernel.name, f"{own / kernel.spawns / max(1, kernel.rounds) * 1e6:.2f}", floor, threads)


def tools(shop: Workshop, kernels: list[Kernel], repeats: int) -> None:
    row("times a plain run on one worker", "check", "profile")
    for kernel in kernels:
        job: list[Word] = [shop.emulated(kernel.name), *kernel.arguments(4)]
        verbs: list[list[Word]] = [["run", "--workers", 1], ["check"], ["profile"]]
        plain, check, profile = seconds_of([[shop.swemu, *verb, *job] for verb in verbs], repeats)
        row(kernel.name, at_most(check / plain, 6), at_most(profile / plain, 8))


def polls(shop: Workshop, _: list[Kernel], repeats: int) -> None:
    programs = [shop.emulated("polls", define=define) for define in ("", "-DNO_POLLS")]
    polling, blocking = seconds_of([[program, 64, 4000, 100] for program in programs], repeats)
    row("a wavefront that polls, times one that does not", f"{polling / blocking:.2f}")


def scale(shop: Workshop, _: list[Kernel], repeats: int) -> None:
    row("the same work, times one rank", "4 ranks", "16 ranks", "64 ranks")
    for name, spawns in ("gemm", 2048), ("first", 16384):
        job: list[Word] = [shop.emulated(name, with_mpi=True), KERNELS[name].count, 0, spawns]
        one, *many = seconds_of([["bsub", "-I", "-b", "-n", ranks, *job] for ranks in (1, 4, 16, 64)],
                                min(repeats, 3))
        row(name, *(at_most(seconds / one, 1.5) for seconds in many))
    row("ten times the", "times as long", "more runtime KB")
    empty, triad = shop.emulated("empty"), shop.emulated("triad")
    for name, program, count, more_count, spawns, more_spawns in [
            ("spawns", empty, 64, 64, 100000, 1000000), ("data", triad, 4 << 20, 40 << 20, 10, 10)]:
        small = result_of(program, count, 0, spawns)
        large = result_of(program, more_count, 0, more_spawns)
        data_kilobytes = (more_count - count) * 3 * 8 // 1024
        row(name, f"{large.seconds / small.seconds:.1f}", large.kilobytes - small.kilobytes - data_kilobytes)


def wall_clock(*command: Word) -> Callable[[], float]:
    def run() -> float:
        start = time.perf_counter()
        output_of(*command)
        return time.perf_counter() - start
    return run


def latency(shop: Workshop, _: list[Kernel], repeats: int) -> None:
    command = wall_clock("bsub", "-I", "-b", "-n", 1, shop.emulated("empty"), 64, 0, 1)
    job, = alternately([command], 3 * repeats)
    row("a one-rank job, ms", at_most(job * 1000, 50))
    kilobytes, cpu_seconds = output_of(shop.emulated("empty", master="idle")).split()
    row("an idle runtime, MB", at_most(int(kilobytes) / 1024, 32))
    row("an idle runtime, CPU %", f"{float(cpu_seconds) * 100:.2f}")
    for kernel in "first", "stencil", "gemm":
        rest: list[Word] = ["-std=gnu11", "-c", source_of(kernel), "-o", shop.folder / "timed.o"]
        own, clang = alternately([wall_clock("sw5cc", "-slave", "-msimd", *rest),
                                  wall_clock(shop.clang, "-O2", "-g", "-I", BENCH / "native", *rest)],
                                 repeats)
        row(f"compiling {kernel}, times clang", at_most(own / clang, 2))


def main() -> None:
    parts = {part.__name__: part for part in (engine, tools, polls, scale, latency)}
    scripts = {script.parent.name: script for script in sorted(BENCH.glob("*/run*"))}
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join([*parts, *scripts])}")
    parser.add_argument("--kernel", action="append", choices=KERNELS, help="only this, in engine and tools")
    parser.add_argument("--repeats", type=int, default=7, help="runs to take the median of (default: 7)")
    options = parser.parse_intermixed_args()
    for name in set(options.parts) - {*parts, *scripts}:
        parser.error(f"there is no part named {name}")
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    build = options.build.resolve()
    kernels = [KERNELS[kernel] for kernel in options.kernel or KERNELS]
    for name in options.parts or [*parts, *scripts]:
        print(f"\n== {name}", flush=True)
        if name in parts:
            parts[name](Workshop(build), kernels, options.repeats)
        elif scripts[name].suffix == ".py":
            import_module(f"{name}.run").measure(Workshop(build))
        elif subprocess.run([scripts[name], build], check=False).returncode != 0:
            sys.exit(f"bench: {name} failed")


if __name__ == "__main__":
    main()
