"""sequences.py SEED COUNT on|off: writes random instruction sequences, and their results.

The last argument says whether multiply-add is fused. Three sequences in four go to slave_file.S, and the
others to asm statements in slave_inline.c. `input` holds two memory images for each, and `expected` what the
interpreter makes of them.
"""
import random
import struct
import sys

import interpreter as isa

MEMORY_BYTES = 512
DATA = ["$0", "$1", "$2", "$3", "$17", "$26", "$27", "$29"]
COUNTER = "$9"


def random_lane():
    return random.choice([
        random.getrandbits(64), random.randint(-3, 3), random.choice([2**63, 2**31, 2**31 - 1, 2**32 - 1]),
        isa.bits_of(random.randint(-20, 20) / 2), isa.bits_of(random.uniform(-99, 99))])


def random_memory():
    def vector():
        return random.choice([
            isa.join([random_lane() for _ in range(4)], 64).to_bytes(32, "little"),
            struct.pack("<4d", *(random.uniform(-9, 9) for _ in range(4))),
            struct.pack("<4d", *(random.uniform(0, 9) for _ in range(4))),
            struct.pack("<8f", *(random.uniform(-9, 9) for _ in range(8)))])
    return b"".join(vector() for _ in range(MEMORY_BYTES // 32))


def register():
    return random.choice(DATA * 3 + ["$31"])


def instruction(name):
    if name in ("ldi", "ldih"):
        return name, register(), random.randint(-32768, 32767), register()
    if name in isa.LOADS or name in isa.STORES:
        size = (isa.LOADS.get(name) or isa.STORES[name])[0]
        return name, register(), random.randrange(0, MEMORY_BYTES, size)
    kinds = (isa.VECTOR.get(name) or isa.SCALAR[name])[0]
    choices = {"r": register, "n": lambda: random.randrange(8),
               "s": lambda: random.choice([register(), random.randrange(256)])}
    sources = [choices[kind]() for kind in kinds]
    # Kernels mostly insert in place, which the translator treats apart.
    return name, *sources, sources[1] if name.startswith("vins") and random.random() < 0.7 else register()


def piece(name, names):
    """Some code that holds the named instruction. Branch targets count from its start."""
    others = [instruction(random.choice(names)) for _ in range(random.randint(1, 3))]
    if name in isa.BRANCHES:
        return [(name, register(), len(others) + 1)] + others
    code = [instruction(name)]
    if random.random() < 0.3:
        code.insert(0, instruction("vldd"))
    if random.random() < 0.5 and name not in isa.STORES:
        # Keeps the result from being overwritten unseen.
        destination = code[-1][-1 if name in isa.VECTOR or name in isa.SCALAR else 1]
        code.append(("vstd", destination, random.randrange(0, MEMORY_BYTES, 32)))
    if random.random() < 0.1:
        return [("ldi", COUNTER, 3, "$31"), *code, *others, ("subl", COUNTER, 1, COUNTER),
                ("bgt", COUNTER, 1)]
    return code


def sequence(machines, deck, names):
    """Deals pieces from the deck for as long as they have a defined result on every machine."""
    code = []

    def attempt(added):
        copies = [isa.Machine(machine.memory, machine.registers) for machine in machines]
        try:
            for copy in copies:
                copy.run(added)
        except isa.Undefined:
            return False
        machines[:] = copies
        start = len(code)
        code.extend(line[:2] + (line[2] + start,) if line[0] in isa.BRANCHES else line for line in added)
        return True

    attempt([("vldd", name, 32 * i) for i, name in enumerate(DATA)])
    while len(code) < 60:
        name = next(deck)
        for tries in range(2000):
            if attempt(piece(name, names)):
                break
            if tries % 20 == 19:
                attempt([instruction("vldd")])
    for i, name in enumerate(DATA):
        # A register that ends as a scalar lets the translator drop its other lanes.
        if not attempt([(random.choice(["vstd", "vstd", "stl", "vsts"]), name, 32 * i)]):
            attempt([("vstd", name, 32 * i)])
    return code


def text_of(code, label):
    targets = {line[2] for line in code if line[0] in isa.BRANCHES}
    for index, (name, *operands) in enumerate(code):
        if name in isa.BRANCHES:
            operands[1] = f"{label}{operands[1]}"
        elif name in isa.LOADS or name in isa.STORES:
            operands[1] = f"{operands[1]}($16)"
        elif name in ("ldi", "ldih"):
            operands[1:] = [f"{operands[1]}({operands[2]})"]
        yield (f"{label}{index}: " if index in targets else "") + name + " " + ", ".join(map(str, operands))


def as_function(name, code):
    lines = [f".globl {name}", f".ent {name}", f"{name}:", "mov $26, $22", *text_of(code, f".L{name}_")]
    return "\n".join(lines + ["ret $31, ($22), 1", f".end {name}", ""])


def as_statement(name, code):
    text = "".join(f'"{line}\\n"\n' for line in text_of(code, ".L%=_"))
    for fixed, operand in ("$16", "%[memory]"), ("$17", "%[a]"), ("$26", "%[b]"), ("$27", "%[c]"):
        text = text.replace(fixed, operand)
    return (f"void {name}(void *memory)\n{{\nint256 a; doublev4 b; long c;\nasm volatile({text}"
            ': [a] "=&r"(a), [b] "=&r"(b), [c] "=&r"(c) : [memory] "r"(memory) : "$0", "$1", "memory");\n}\n')


def dealer(names):
    while True:
        yield from random.sample(names, len(names))


def main(seed, count, fma):
    random.seed(int(seed))
    isa.define(fma == "on")
    names = [*isa.SCALAR, *isa.VECTOR, *isa.LOADS, *isa.STORES, "ldi", "ldih"]
    deck = dealer(names + list(isa.BRANCHES))
    functions = [f"sequence{i}" for i in range(int(count))]
    unused = set(names) | set(isa.BRANCHES)
    with open("slave_file.S", "w") as file, open("slave_inline.c", "w") as inline, \
            open("input", "wb") as images, open("expected", "w") as expected:
        inline.write('#include <simd.h>\n' + "".join(f"void {name}(void *);\n" for name in functions))
        inline.write(f"void (*const sequences[])(void *) = {{{', '.join(functions)}}};\n")
        for i, name in enumerate(functions):
            machines = [isa.Machine(random_memory()) for _ in range(2)]
            images.write(b"".join(machine.memory for machine in machines))
            code = sequence(machines, deck, names)
            unused -= {line[0] for line in code}
            (file if i % 4 else inline).write((as_function if i % 4 else as_statement)(name, code))
            for machine in machines:
                for at in range(0, MEMORY_BYTES, 32):
                    print(name, at, machine.memory[at:at + 32].hex(), file=expected)
    if unused:
        sys.exit(f"no sequence holds {sorted(unused)}")


main(*sys.argv[1:])
