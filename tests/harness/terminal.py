"""terminal.py [TEXT KEYS]... -- COMMAND...

Runs COMMAND on a terminal of its own. Waits for each TEXT to appear, and then types its KEYS. Prints all that
the terminal showed, and exits with the status that a shell would report.
"""

import os
import pty
import sys


def read_some(terminal: int) -> bytes:
    try:
        text = os.read(terminal, 4096)
    except OSError:  # the last process has closed it
        return b""
    os.write(sys.stdout.fileno(), text)
    return text


def main() -> int:
    divide = sys.argv.index("--")
    dialogue, command = sys.argv[1:divide], sys.argv[divide + 1:]
    child, terminal = pty.fork()
    if child == 0:
        os.execvp(command[0], command)

    unmatched = b""
    for text, keys in zip(dialogue[::2], dialogue[1::2]):
        while text.encode() not in unmatched:
            more = read_some(terminal)
            if not more:
                sys.exit(f"terminal.py: the command ended without showing {text!r}")
            unmatched += more
        unmatched = unmatched.split(text.encode(), 1)[1]
        os.write(terminal, keys.encode())
    while read_some(terminal):
        pass
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return 128 - status if status < 0 else status


sys.exit(main())
