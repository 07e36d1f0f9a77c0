"""A plain interpreter for the Sunway instructions that need no other core. A register is one 256-bit integer.

It shares nothing with the translator. Where a result is not defined, such as a NaN, it raises Undefined.
"""
import math
import operator
import struct
from fractions import Fraction

LONG = 2**64 - 1
WHOLE = 2**256 - 1
TRUE = 0x4000000000000000


class Undefined(Exception):
    pass


def signed(value, bits=64):
    value &= (1 << bits) - 1
    return value - (value >> (bits - 1) << bits)


def split(value, bits):
    return [value >> at & (1 << bits) - 1 for at in range(0, 256, bits)]


def join(lanes, bits):
    return sum((lane & (1 << bits) - 1) << i * bits for i, lane in enumerate(lanes))


def real(bits):
    return struct.unpack("<d", struct.pack("<Q", bits & LONG))[0]


def bits_of(number):
    if not math.isfinite(number):
        raise Undefined
    return struct.unpack("<Q", struct.pack("<d", number))[0]


def narrow(bits):
    return struct.unpack("<I", struct.pack("<f", real(bits_of(real(bits)))))[0]


def widen(word):
    return bits_of(struct.unpack("<f", struct.pack("<I", word))[0])


def nearest(exact, single):
    """Rounds a fraction once, to even."""
    if exact == 0:
        raise Undefined
    scale = Fraction(2) ** (max(math.frexp(exact)[1], -125) - 24)
    return float(round(exact / scale) * scale) if single else float(exact)


def truncate(a, b):
    return int(Fraction(a, b))


def truth(table, *inputs):
    result = 0
    for row in range(1 << len(inputs)):
        term = WHOLE if table >> row & 1 else 0
        for i, value in enumerate(reversed(inputs)):
            term &= value if row >> i & 1 else ~value
        result |= term
    return result


def byte_mask(chosen):
    return sum(0xFF << 8 * i for i in range(8) if chosen >> i & 1)


def test(condition, value):
    return {"eq": value == 0, "ne": value != 0, "lt": value < 0, "ge": value >= 0, "le": value <= 0,
            "gt": value > 0, "lbc": value % 2 == 0, "lbs": value % 2 == 1}[condition]


def sign_of(bits):
    """A float is tested by its sign and magnitude, so both zeros are equal."""
    return (bits & LONG >> 1) * (-1 if bits >> 63 & 1 else 1)


# Each name maps to its operands and its meaning. The operands: r a register, s a register or a literal, n a
# literal, all before the destination. A scalar result changes lane 0 alone.
SCALAR = {}
VECTOR = {}
LOADS = {}  # name: bytes, whether it sets the whole register, meaning
STORES = {}  # name: bytes, meaning
BRANCHES = {}


def per_lane(meaning, bits):
    return lambda *values: join(map(meaning, *(split(value, bits) for value in values)), bits)


def scalar(name, operands, meaning, bits=64):
    SCALAR[name] = operands, lambda *values: signed(meaning(*(signed(v, bits) for v in values)), bits)


def both(scalar_name, vector_name, operands, meaning):
    SCALAR[scalar_name] = operands, lambda *values: meaning(*(value & LONG for value in values))
    VECTOR[vector_name] = operands, per_lane(meaning, 64)


def divide(a, b, bits):
    if a == -2**(bits - 1) and b == -1:
        raise Undefined
    return truncate(a, b)


def add_integers(suffix, bits):
    mask = 2**bits - 1
    for name, meaning in {
        "add%s": operator.add, "sub%s": operator.sub, "mul%s": operator.mul,
        "s4add%s": lambda a, b: 4 * a + b, "s8add%s": lambda a, b: 8 * a + b,
        "s4sub%s": lambda a, b: 4 * a - b, "s8sub%s": lambda a, b: 8 * a - b,
        "div%s": lambda a, b: divide(a, b, bits), "rem%s": lambda a, b: a - b * divide(a, b, bits),
        "div%su": lambda a, b: (a & mask) // (b & mask), "rem%su": lambda a, b: (a & mask) % (b & mask),
    }.items():
        scalar(name % suffix, "rs", meaning, bits)
    scalar("neg" + suffix, "r", operator.neg, bits)


def add_logic():
    for names, vector_names, meaning in [
        ("and", "vand", operator.and_), ("bis or", "vbis", operator.or_), ("xor", "vxor", operator.xor),
        ("bic andnot", "vbic", lambda a, b: a & ~b), ("ornot", "vornot", lambda a, b: a | ~b),
        ("eqv", "veqv", lambda a, b: ~(a ^ b)),
    ]:
        for name in names.split():
            scalar(name, "rs", meaning)
        VECTOR[vector_names] = VECTOR[vector_names + "w"] = "rr", meaning
    for table in range(16):
        VECTOR["vlog2x%x" % table] = "rr", lambda a, b, table=table: truth(table, a, b)
    for table in 0x1B, 0xCA, 0x96:
        VECTOR["vlog%02x" % table] = "rrr", lambda a, b, c, table=table: truth(table, a, b, c)


def add_scalars():
    for name in "mov", "fmov", "ftoid", "itofd", "fimovd", "ifmovd":
        scalar(name, "r", lambda a: a)
    for name, bits in ("sextb", 8), ("sexth", 16), ("sextw", 32):
        scalar(name, "r", lambda a: a, bits)
    for name, operands, meaning in [
        ("clr", "", lambda: 0), ("fclr", "", lambda: 0), ("not", "r", operator.invert),
        ("umulh", "rs", lambda a, b: (a & LONG) * (b & LONG) >> 64),
        ("sll", "rs", lambda a, b: a << b % 64), ("sra", "rs", lambda a, b: a >> b % 64),
        ("srl", "rs", lambda a, b: (a & LONG) >> b % 64),
        ("zap", "rs", lambda a, b: a & ~byte_mask(b)), ("zapnot", "rs", lambda a, b: a & byte_mask(b)),
        ("ctpop", "r", lambda a: bin(a & LONG).count("1")),
        ("ctlz", "r", lambda a: 64 - (a & LONG).bit_length()),
        ("cttz", "r", lambda a: (a & -a).bit_length() - 1 if a else 64),
        ("cmpeq", "rs", operator.eq), ("cmplt", "rs", operator.lt), ("cmple", "rs", operator.le),
        ("cmpult", "rs", lambda a, b: a & LONG < b & LONG),
        ("cmpule", "rs", lambda a, b: a & LONG <= b & LONG),
    ]:
        scalar(name, operands, meaning)


def add_condition(name):
    scalar("sel" + name, "rrs", lambda a, b, c: b if test(name, a) else c)
    BRANCHES["b" + name] = lambda a: test(name, signed(a))
    if not name.startswith("lb"):
        both("fsel" + name, "vsel" + name, "rrr", lambda a, b, c: b if test(name, sign_of(a)) else c)
        BRANCHES["fb" + name] = lambda a: test(name, sign_of(a))
    if name in ("eq", "lt", "le", "lbc"):
        VECTOR["vsel%sw" % name] = "rrr", per_lane(lambda a, b, c: b if test(name, signed(a, 32)) else c, 32)


def add_floats(suffix, fused):
    single = suffix == "s"

    def rounded(bits):
        return widen(narrow(bits)) if single else bits_of(real(bits))

    def add(stem, operands, meaning):
        def lane(*values):
            return rounded(bits_of(meaning(*(real(rounded(value)) for value in values))))
        both("f" + stem + suffix, "v" + stem + suffix, operands, lane)

    def multiply_add(a, b, c):
        product = Fraction(a) * Fraction(b)
        return nearest((product if fused else Fraction(nearest(product, single))) + Fraction(c), single)

    for stem, meaning in {"add": operator.add, "sub": operator.sub, "mul": operator.mul,
                          "div": operator.truediv}.items():
        add(stem, "rr", meaning)
    add("sqrt", "r", math.sqrt)
    for stem, product, addend in ("ma", 1, 1), ("ms", 1, -1), ("nma", -1, 1), ("nms", -1, -1):
        add(stem, "rrr", lambda a, b, c, p=product, q=addend: multiply_add(p * a, b, q * c))
    scalar("fcvtl" + suffix, "r", lambda a: bits_of(nearest(Fraction(a), single)))


def to_long(rounding):
    def convert(bits):
        result = rounding(real(bits))
        if abs(result) >= 2**63:
            raise Undefined
        return result
    return convert


def add_signs_and_conversions():
    sign, fraction = 1 << 63, 2**52 - 1
    both("fcpys", "vcpys", "rr", lambda a, b: a & sign | b & ~sign)
    both("fcpysn", "vcpysn", "rr", lambda a, b: ~a & sign | b & ~sign)
    both("fcpyse", "vcpyse", "rr", lambda a, b: a & ~fraction | b & fraction)
    for name, holds in {"eq": operator.eq, "lt": operator.lt, "le": operator.le,
                        "un": lambda a, b: math.isnan(a) or math.isnan(b)}.items():
        both("fcmp" + name, "vfcmp" + name, "rr", lambda a, b, holds=holds: TRUE * holds(real(a), real(b)))
    scalar("fabs", "r", lambda a: a & sign - 1)
    scalar("fneg", "r", lambda a: a ^ sign)
    scalar("fcvtds", "r", lambda a: widen(narrow(a)))
    scalar("fcvtsd", "r", lambda a: a)
    for name, rounding in {"": round, "_g": round, "_z": int, "_n": math.floor, "_p": math.ceil}.items():
        scalar("fcvtdl" + name, "r", to_long(rounding))
    modes = {4: int, 5: math.floor, 7: math.ceil}
    scalar("fcvtdlr", "rn", lambda a, mode: to_long(modes.get(mode, round))(a))


def add_lanes(suffix, bits):
    count = 256 // bits

    def insert(value, vector, index):
        lanes = split(vector, bits)
        lanes[index % count] = value
        return join(lanes, bits)

    def shuffle(a, b, pattern):
        return join([split(b if k < count // 2 else a, bits)[(pattern >> k * count // 2) % count]
                     for k in range(count)], bits)

    SCALAR["vext" + suffix] = "rs", lambda a, index: signed(split(a, bits)[index % count], bits)
    VECTOR["vins" + suffix] = "rrs", insert
    VECTOR["vcpy" + suffix] = "r", lambda a: join([a] * count, bits)
    VECTOR["vshf" + suffix] = "rrs", shuffle


def add_integer_vectors():
    for name, meaning in ("add", operator.add), ("sub", operator.sub):
        VECTOR["v%sw" % name] = "rr", per_lane(meaning, 32)
        VECTOR["v%sl" % name] = "rr", per_lane(meaning, 64)
        for suffix, bits in ("w", 32), ("h", 16), ("b", 8):
            def saturated(a, b, meaning=meaning, bits=bits):
                return max(-2**(bits - 1), min(2**(bits - 1) - 1, meaning(signed(a, bits), signed(b, bits))))
            VECTOR["vuc" + name + suffix] = "rr", per_lane(saturated, bits)
    for name, shift in {"vsllw": operator.lshift, "vsrlw": operator.rshift,
                        "vsraw": lambda a, n: signed(a, 32) >> n,
                        "vrolw": lambda a, n: a << n | a >> 32 - n}.items():
        VECTOR[name] = "rs", lambda a, n, shift=shift: join([shift(x, n % 32) for x in split(a, 32)], 32)
    for name, holds in {"eq": operator.eq, "ult": operator.lt, "ule": operator.le,
                        "lt": lambda a, b: signed(a, 32) < signed(b, 32),
                        "le": lambda a, b: signed(a, 32) <= signed(b, 32)}.items():
        VECTOR["vcmp%sw" % name] = "rr", per_lane(holds, 32)
    VECTOR["vfmov"] = "r", lambda a: a
    VECTOR["vshuffle"] = VECTOR["vshff"]
    VECTOR["sllow"] = "rs", lambda a, n: a << n % 256
    VECTOR["srlow"] = "rs", lambda a, n: a >> n % 256
    VECTOR["umulqa"] = "rr", lambda a, b: a % 2**128 * (b % 2**128)
    SCALAR["ctpopow"] = "r", lambda a: bin(a).count("1")
    SCALAR["ctlzow"] = "r", lambda a: 256 - a.bit_length()
    SCALAR["vmatch"] = "rs", lambda a, b: join([lane == b % 2**32 for lane in split(a, 32)], 1)


def add_memory():
    def same(value):
        return value

    for load, store, size, whole, read, write in [
        ("ldl", "stl", 8, False, same, same), ("ldl_nc", "stl_nc", 8, False, same, same),
        ("ldw", "stw", 4, False, lambda a: signed(a, 32), same),
        ("ldw_nc", "stw_nc", 4, False, lambda a: signed(a, 32), same),
        ("ldhu", "sth", 2, False, same, same), ("ldbu", "stb", 1, False, same, same),
        ("fldd", "fstd", 8, False, same, same), ("flds", "fsts", 4, False, widen, narrow),
        ("vldd", "vstd", 32, True, same, same),
        ("vlds", "vsts", 16, True, lambda a: join(map(widen, split(a, 32)[:4]), 64),
         lambda a: join(map(narrow, split(a, 64)), 32)),
    ]:
        LOADS[load] = size, whole, read
        STORES[store] = size, write
    LOADS["ldde"] = 8, True, lambda a: join([a] * 4, 64)
    LOADS["ldse"] = 4, True, lambda a: join([widen(a)] * 4, 64)
    LOADS["ldwe"] = 4, True, lambda a: join([a] * 8, 32)


def define(fused):
    add_integers("l", 64)
    add_integers("w", 32)
    add_logic()
    add_scalars()
    for name in "eq", "ne", "lt", "ge", "le", "gt", "lbc", "lbs":
        add_condition(name)
    add_floats("d", fused)
    add_floats("s", fused)
    add_signs_and_conversions()
    add_lanes("f", 64)
    add_lanes("w", 32)
    add_integer_vectors()
    add_memory()


class Machine:
    """An instruction is a tuple of its name and operands: "$n" for a register, an int for a literal or an
    offset into the memory, and for a branch the index of its target."""

    def __init__(self, memory, registers=()):
        self.memory = bytearray(memory)
        self.registers = dict(registers)

    def read(self, operand):
        return operand if isinstance(operand, int) else self.registers.get(operand, 0)

    def write(self, register, value, whole):
        if register != "$31":
            self.registers[register] = value & WHOLE if whole else self.read(register) & ~LONG | value & LONG

    def step(self, name, *operands):
        if name in LOADS:
            size, whole, meaning = LOADS[name]
            value = int.from_bytes(self.memory[operands[1]:][:size], "little")
            self.write(operands[0], meaning(value), whole)
        elif name in STORES:
            size, meaning = STORES[name]
            value = meaning(self.read(operands[0])) % 256**size
            self.memory[operands[1]:operands[1] + size] = value.to_bytes(size, "little")
        elif name in ("ldi", "ldih"):
            self.write(operands[0], self.read(operands[2]) + (operands[1] << 16 * (name == "ldih")), False)
        else:
            meaning = (VECTOR.get(name) or SCALAR[name])[1]
            self.write(operands[-1], meaning(*map(self.read, operands[:-1])), name in VECTOR)

    def run(self, code):
        index = 0
        try:
            while index < len(code):
                name, *operands = code[index]
                index += 1
                if name not in BRANCHES:
                    self.step(name, *operands)
                elif BRANCHES[name](self.read(operands[0])):
                    index = operands[1]
        except (ArithmeticError, ValueError) as error:
            raise Undefined from error
