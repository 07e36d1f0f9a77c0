"""Keeps a watchpoint on an LDM variable with the core that was selected when it was set.

LDM variables are thread-local, and gdb looks such a variable up again in whichever thread stopped last. So
each one in a new watchpoint's expression is replaced by its address.
"""

import re

import gdb

VARIABLE = re.compile(r"(?<![\w.$'])(?<!->)[A-Za-z_]\w*(?:::\w+)*")


def at_its_address(match: re.Match) -> str:
    name: str = match[0]
    try:
        if "thread-local" in (gdb.execute(f"info address {name}", to_string=True) or ""):
            return f"(*(__typeof__(&{name})){int(gdb.parse_and_eval('&' + name)):#x})"
    except gdb.error:
        pass  # a keyword or a type, or the program is not running
    return name


def pin_watchpoint(command: str) -> None:
    watchpoint = gdb.breakpoints()[-1]
    expression, condition, thread = watchpoint.expression, watchpoint.condition, watchpoint.thread
    if not expression or expression.startswith("-location"):
        return
    pinned = VARIABLE.sub(at_its_address, expression)
    if pinned == expression:
        return
    watchpoint.delete()
    print(f"To watch the copy in {gdb.selected_thread().name}, swemu replaces it with:")
    gdb.execute(f"{command} {pinned}")
    watchpoint = gdb.breakpoints()[-1]
    watchpoint.thread = thread
    if condition:
        watchpoint.condition = VARIABLE.sub(at_its_address, condition)


for watch_command in ("watch", "rwatch", "awatch"):
    gdb.execute(f"define hookpost-{watch_command}\npython pin_watchpoint('{watch_command}')\nend")
