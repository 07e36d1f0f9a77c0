"""Lets `step` enter a function that is called from another file or through a pointer.

Such a call goes to a stub, which jumps to the function's plain or checked body. The stub has no line, so gdb
would pass over the call. A breakpoint in each body, which is set only while one thread steps, stops it there.
"""

import re

import gdb

BODY_SUFFIXES = ("plain", "checked")  # in the order of enum swemu_body


class BodyStop(gdb.Breakpoint):
    every: list["BodyStop"] = []
    is_armed = False

    def __init__(self, symbol: str) -> None:
        super().__init__(f"'{symbol}'", internal=True)
        self.silent = True


def bodies_behind_stubs() -> list[str]:
    try:
        suffix = BODY_SUFFIXES[int(gdb.parse_and_eval("*(int *)&swemu_body"))]
    except gdb.error:
        return []  # the program is stripped
    program = re.sub(r"(\W)", r"\\\1", gdb.objfiles()[0].filename or "")
    table = gdb.execute(f"maint print msymbols -objfile {program}", to_string=True) or ""
    names = set(re.findall(r"^\[ *\d+\] [Tt] 0x\w+ (\S+)", table, re.MULTILINE))
    return sorted(f"{name}.{suffix}" for name in names if f"{name}.{suffix}" in names)


def arm_body_stops() -> None:
    if gdb.selected_inferior().pid == 0:
        return
    BodyStop.every = BodyStop.every or [BodyStop(symbol) for symbol in bodies_behind_stubs()]
    for stop in BodyStop.every:
        stop.thread = gdb.selected_thread().global_num
        stop.enabled = True
    BodyStop.is_armed = True


def disarm_body_stops(event: object) -> None:
    if not BodyStop.is_armed:
        return
    BodyStop.is_armed = False
    for stop in BodyStop.every:
        stop.thread = None  # or gdb would delete it with its thread
        stop.enabled = False
    hits = getattr(event, "breakpoints", ())
    if hits and all(isinstance(hit, BodyStop) for hit in hits):
        gdb.execute("frame")


gdb.execute("skip -rfunction ^swemu_", to_string=True)  # the hooks that the compiler adds
gdb.execute("define hook-step\npython arm_body_stops()\nend")
gdb.events.stop.connect(disarm_body_stops)
gdb.events.exited.connect(disarm_body_stops)
