"""Prints the benchmarks' figures in columns, beside their targets."""


def row(*cells: object) -> None:
    print(f"{cells[0]!s:<34}" + "".join(f"{cell!s:>26}" for cell in cells[1:]).rstrip(), flush=True)


def at_most(value: float, target: float) -> str:
    return f"{value:.2f} (<= {target:g}{'' if value <= target else ', MISSED'})"


def at_least(value: float, target: float) -> str:
    return f"{value:.1f} (>= {target:g}{'' if value >= target else ', MISSED'})"
