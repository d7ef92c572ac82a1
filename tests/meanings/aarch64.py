"""The cases for AArch64. aarch64_operands.py says how to read a template."""

from collections.abc import Iterator
from random import Random

from .aarch64_operands import AARCH64, LOW, NZCV, POINT, Draft, constant, put
from .harness import Case, Machine, Suite, expand

Forms = Iterator[tuple[str, str]]  # Opcodes, and their template.

SETS, READS = "implicit-def $nzcv", "implicit $nzcv"
CODE = "{between 0 15}"
CONDITIONAL = f"{CODE}, {CODE}, {SETS}, {READS}"
PAGE = "target-flags(aarch64-page)"


def integers(size: str, bits: int) -> Forms:
    d, a, b, c = (f"${size.lower()}{number}" for number in range(4))
    bit = f"{{between 0 {bits - 1}}}"
    half = f"{{between 0 65535}}, {{between 0 {bits - 16} 16}}"
    for s, flags in (("", ""), ("S", f", {SETS}")):
        add = f"{{ADD,SUB}}{s}{size}"
        logic = f"{{AND,BIC}}S{size}" if s else f"{{AND,BIC,ORR,ORN,EOR,EON}}{size}"
        yield f"{add}ri", f"{d} = OP {a}, {{between 0 4095}}, {{between 0 12 12}}{flags}"
        yield f"{add}rr {logic}rr", f"{{twin}}{d} = OP {a}, {b}{flags}"
        yield f"{add}rs", f"{d} = OP {a}, {b}, {{shift 3 {bits}}}{flags}"
        yield f"{logic}rs", f"{d} = OP {a}, {b}, {{shift 4 {bits}}}{flags}"
        yield f"{add}rx", f"{d} = OP {a}, $w2, {{extend 0 1 2 4 5 6}}{flags}"
        if bits == 64:
            yield f"{add}rx64", f"{d} = OP {a}, {b}, {{extend 3 7}}{flags}"
        masks = f"ANDS{size}ri" if s else f"{{AND,ORR,EOR}}{size}ri"
        yield masks, f"{d} = OP {a}, {{logical {bits}}}{flags}"
        yield f"{{ADC,SBC}}{s}{size}r", f"{{twin}}{d} = OP {a}, {b}{flags}, {READS}"
    zero = f"${size.lower()}zr"
    yield f"ORR{size}rs", f"{d} = OP {zero}, {b}, 0"
    yield f"SUBS{size}rs", f"{{twin}}{zero} = OP {a}, {b}, 0, {SETS}"
    yield f"CCM{{P,N}}{size}r", f"{{twin}}OP {a}, {b}, {CONDITIONAL}"
    yield f"CCM{{P,N}}{size}i", f"OP {a}, {{between 0 31}}, {CONDITIONAL}"
    yield f"CS{{EL,INC,INV,NEG}}{size}r", f"{d} = OP {a}, {b}, {CODE}, {READS}"
    yield f"MOVi{bits}imm", f"{d} = OP {{between -2147483648 2147483647}}"
    yield f"MOV{{Z,N}}{size}i", f"{d} = OP {half}"
    yield f"MOVK{size}i", f"{d} = OP {d}, {half}"
    yield f"{{LSLV,LSRV,ASRV,RORV,UDIV,SDIV}}{size}r", f"{d} = OP {a}, {b}"
    yield f"{{U,S}}BFM{size}ri", f"{d} = OP {a}, {bit}, {bit}"
    yield f"BFM{size}ri", f"{d} = OP {d}, {a}, {bit}, {bit}"
    yield f"EXTR{size}rri", f"{d} = OP {a}, {b}, {bit}"
    yield f"{{CLZ,CLS,RBIT,REV,REV16}}{size}r", f"{d} = OP {a}"
    yield f"M{{ADD,SUB}}{size}rrr", f"{d} = OP {a}, {b}, {c}"


def others() -> Forms:
    yield "REV32Xr", "$x0 = OP $x1"
    yield "{U,S}M{ADD,SUB}Lrrr", "$x0 = OP $w1, $w2, $x3"
    yield "{U,S}MULHrr", "$x0 = OP $x1, $x2"
    yield "MSR", f"OP {NZCV}, $x1, {SETS}"
    yield "MRS", f"$x0 = OP {NZCV}, implicit-def dead $nzcv, {READS}"
    # Only an address's distance from the case's own is the same for qemu and mirfix.
    distance = "; $x0 = SUBXrs $x0, $x7, 0"
    yield "MOVaddr{,JT,CP,BA,EXT}", f"$x0 = OP {PAGE} @buffer, {LOW} @buffer{distance}"
    yield "ADRP", f"$x0 = OP {PAGE} @buffer; $x0 = ADDXri $x0, {LOW} @buffer, 0{distance}"
    yield "ADR", f"$x0 = OP @buffer{distance}"
    yield "LOADgot", f"$x0 = OP target-flags(aarch64-got) @buffer{distance}"
    yield "LDRXui", (
        "$x0 = ADRP target-flags(aarch64-page, aarch64-got) @buffer; "
        f"$x0 = OP $x0, target-flags(aarch64-pageoff, aarch64-got, aarch64-nc) @buffer{distance}"
    )
    page = f"$x5 = ADRP {PAGE} <here>"
    yield "LDRWui", f"{page}; $w0 = OP $x5, {LOW} <here>; $x1 = LDRXui {{base 8}}, 0"
    yield "STRWui", f"{page}; OP $w0, $x5, {LOW} <here>; $x1 = LDRXui {{base 8}}, 0"
    yield "MOVKXi", "$x0 = MOVZXi target-flags(aarch64-g0, aarch64-nc) @buffer, 0" + "".join(
        f"; $x0 = OP $x0, target-flags(aarch64-g{n}{', aarch64-nc' * (n < 3)}) @buffer, {16 * n}"
        for n in (1, 2, 3)
    ) + distance


ACCESSES = (
    *(("BB", "w", 1), ("HH", "w", 2), ("W", "w", 4), ("X", "x", 8)),
    *(("B", "b", 1), ("H", "h", 2), ("S", "s", 4), ("D", "d", 8), ("Q", "q", 16)),
    *(("SBW", "w", 1), ("SBX", "x", 1), ("SHW", "w", 2), ("SHX", "x", 2), ("SW", "x", 4)),
)


def memory() -> Forms:
    for kind, letter, size in ACCESSES:
        one, two = f"${letter}0", f"${letter}1, ${letter}0"
        forms = [
            (f"R{kind}ui", one, f"{{offset 0 4095 {size}}}"),
            (f"UR{kind}i", one, "{offset -256 255 1}"),
            (f"R{kind}pre", one, "{offset -256 255 1}"),
            (f"R{kind}post", one, "{offset -256 255 0}"),
            (f"R{kind}roW", one, f"{{index 32 {size}}}"),
            (f"R{kind}roX", one, f"{{index 64 {size}}}"),
        ]
        if size >= 4:
            pairs = "P" if kind == "SW" else "{,N}P"
            forms += [
                (f"{pairs}{kind}i", two, f"{{offset -64 63 {size}}}"),
                (f"P{kind}pre", two, f"{{offset -64 63 {size}}}"),
                (f"P{kind}post", two, "{offset -64 63 0}"),
            ]
        for name, data, offset in forms:
            moves, address = name.endswith(("pre", "post")), f"{{base {2 * size}}}, {offset}"
            yield f"LD{name}", f"{'early-clobber $x4, ' * moves}{data} = OP {address}"
            if kind == "S" or not kind.startswith("S"):
                yield f"ST{name}", f"{'early-clobber $x4 = ' * moves}OP {data}, {address}"
    for kind, r, size in (("B", "$w", 1), ("H", "$w", 2), ("W", "$w", 4), ("X", "$x", 8)):
        load = f"{r}1 = LDXR{kind} {{base 8}}"
        yield f"LD{{A,AP,X,AX}}R{kind}", f"{r}0 = OP {{base 8}}"
        yield f"STLR{kind}", f"OP {r}0, {{base 8}}"
        yield f"ST{{,L}}XR{kind}", f"{load}; early-clobber $w0 = OP {r}2, $x4"
        swap = f"early-clobber {r}0, dead early-clobber $w5 = OP {{base 8}}, {r}1, {r}2"
        yield f"CMP_SWAP_{8 * size}", swap
        yield f"CMP_SWAP_{8 * size}", f"{load}; {swap}"


def floating_point(size: str, bits: int) -> Forms:
    d, a, b, c = (f"${size.lower()}{number}" for number in range(4))
    of = f"{{floats {bits}}}"
    yield f"FMOV{size}i", f"{d} = OP {{between 0 255}}"
    yield f"F{{MOV,NEG,ABS}}{size}r", f"{d} = OP {a}"
    yield f"FSQRT{size}r", f"{of}{a} = FABS{size}r {a}; {d} = OP {a}"
    yield f"F{{ADD,SUB,MUL,NMUL}}{size}rr FABD{bits}", f"{of}{d} = OP {a}, {b}"
    yield f"FDIV{size}rr", f"{of}{b} = FMOV{size}i {{between 0 255}}; {d} = OP {a}, {b}"
    yield f"F{{,N}}M{{ADD,SUB}}{size}rrr", f"{of}{d} = OP {a}, {b}, {c}"
    yield f"FCMP{{,E}}{size}rr", f"{of}OP {a}, {b}, {SETS}"
    yield f"FCMP{{,E}}{size}ri", f"{of}OP {a}, {SETS}"
    yield f"FCCMP{{,E}}{size}rr", f"{of}OP {a}, {b}, {CONDITIONAL}"
    yield f"FCSEL{size}rrr", f"{d} = OP {a}, {b}, {CODE}, {READS}"
    yield f"{{S,U}}CVTFv1i{bits}", f"{d} = OP {a}"
    yield f"FCVTZ{{S,U}}v1i{bits}", f"{of}{d} = OP {a}"
    for integer, r, width in (("W", "$w", 32), ("X", "$x", 64)):
        yield f"{{S,U}}CVTFU{integer}{size}ri", f"{d} = OP {r}1"
        yield f"{{S,U}}CVTFS{integer}{size}ri", f"{d} = OP {r}1, {{between 1 {width}}}"
        yield f"FCVTZ{{S,U}}U{integer}{size}r", f"{of}{r}0 = OP {a}"


def float_moves() -> Forms:
    for opcode, to, source in ("H", "h", "h"), ("WS", "s", "w"), ("SW", "w", "s"):
        yield f"FMOV{opcode}r", f"${to}0 = OP ${source}1"
    yield "FMOVXDr", "$d0 = OP $x1"
    yield "FMOVDXr", "$x0 = OP $d1"
    yield "FCVTDSr", "{floats 32}$d0 = OP $s1"
    yield "FCVTSDr", "{floats 64}$s0 = OP $d1"
    for size in "HSD":
        yield f"FMOV{size}0", f"${size.lower()}0 = OP"


def vectors(r: str, size: int) -> Forms:
    byte = "{between 0 255}"
    yield f"{{ORR,AND,EOR,BIC,ORN}}v{size}i8", f"{r}0 = OP {r}1, {r}2"
    yield f"ORRv{size}i8", f"{r}0 = OP {r}1, {r}1"
    yield f"NOTv{size}i8", f"{r}0 = OP {r}1"
    yield f"{{BSP,BSL,BIT,BIF}}v{size}i8", f"{r}0 = OP {r}0, {r}1, {r}2"
    yield f"EXTv{size}i8", f"{r}0 = OP {r}1, {r}2, {{between 0 {size - 1}}}"
    doubles = "MOVID" if size == 8 else "MOVIv2d_ns FMOVv2f64_ns"
    yield f"{doubles} MOVIv{size}b_ns FMOVv{size // 4}f32_ns", f"{r}0 = OP {byte}"
    yield f"{{MOV,MVN}}Iv{size // 4}s_msl", f"{r}0 = OP {byte}, {{between 264 272 8}}"
    for lane, letter in (1, "b"), (2, "h"), (4, "s"), (8, "d"):
        count, bits = size // lane, 8 * lane
        if lane in (2, 4):
            shift = f"{{between 0 {bits - 8} 8}}"
            yield f"{{MOV,MVN}}Iv{count}i{bits}", f"{r}0 = OP {byte}, {shift}"
        if count > 1:
            yield f"DUPv{count}i{bits}gpr", f"{r}0 = OP ${'x' if lane == 8 else 'w'}1"
            yield f"DUPv{count}i{bits}lane", f"{r}0 = OP $q1, {{between 0 {16 // lane - 1}}}"
        yield f"LD1Rv{count}{letter}", f"{r}0 = OP {{base 8}}"
        for step in "$xzr", "$x2":
            yield f"LD1Rv{count}{letter}_POST", f"$x4, {r}0 = OP {{base 8}}, {step}"


def lanes() -> Forms:
    for bits, letter in (8, "b"), (16, "h"), (32, "s"), (64, "d"):
        lane, r = f"{{between 0 {128 // bits - 1}}}", "$x" if bits == 64 else "$w"
        for suffix, which in ("", lane), ("_idx0", "0"):
            yield f"UMOVvi{bits}{suffix}", f"{r}0 = OP $q1, {which}"
            for to, wider in (32, "$w0"), (64, "$x0"):
                if bits < to:
                    yield f"SMOVvi{bits}to{to}{suffix}", f"{wider} = OP $q1, {which}"
        yield f"DUPi{bits}", f"${letter}0 = OP $q1, {lane}"
        yield f"INSvi{bits}gpr", f"$q0 = OP $q0, {lane}, {r}1"
        yield f"INSvi{bits}lane", f"$q0 = OP $q0, {lane}, $q1, {lane}"
        yield f"LD1i{bits}", f"$q0 = OP $q0, {lane}, {{base 8}}"
        yield f"ST1i{bits}", f"OP $q0, {lane}, {{base 8}}"
        for step in "$xzr", "$x2":
            yield f"LD1i{bits}_POST", f"$x4, $q0 = OP $q0, {lane}, {{base 8}}, {step}"
            yield f"ST1i{bits}_POST", f"$x4 = OP $q0, {lane}, {{base 8}}, {step}"
    for count, name in enumerate(("One", "Two", "Three", "Four"), 1):
        registers, base = "$" + "_".join(f"q{n}" for n in range(count)), f"{{base {16 * count}}}"
        yield f"LD1{name}v{{16b,8h,4s,2d}}", f"{registers} = OP {base}"
        yield f"ST1{name}v{{16b,8h,4s,2d}}", f"OP {registers}, {base}"


def branch(opcode: str, setup: list[str], operands: str) -> Case:
    """Stores whether the branch was taken."""
    live = "liveins: $x1, $x7, $lr"
    lines = [POINT, *setup, constant("$x1", 1), f"{opcode} {operands}"]
    lines += ["bb.<on>:", live, constant("$x1", 0), "bb.<taken>:", live, put("$w1", 0)]
    return Case(opcode, lines, 1)


def branches(rng: Random, count: int) -> Iterator[Case]:
    for flags in range(16):
        setup = [constant("$x6", flags << 28), f"MSR {NZCV}, $x6, {SETS}"]
        yield branch("Bcc", setup, f"{rng.randrange(14)}, %bb.<taken>, {READS}")
        # Every condition on these flags.
        lines = [POINT, *setup]
        for code in range(16):
            lines += [f"$w0 = CSINCWr $wzr, $wzr, {code}, {READS}", put("$w0", 4 * code)]
        yield Case("CSINCWr", lines, 16)
    for size, r, bits in ("W", "$w0", 32), ("X", "$x0", 64):
        for opcode in expand(f"{{C,T}}B{{,N}}Z{size}") * count:
            draft = Draft(rng, opcode)
            bit = f", {draft.between(bits - 32, bits - 1)}" if opcode[0] == "T" else ""
            value = rng.choice((0, draft.bits(), draft.bits()))
            yield branch(opcode, [constant("$x0", value)], f"{r}{bit}, %bb.<taken>")


def cases(rng: Random, count: int) -> dict[Machine, list[Case]]:
    forms = (
        *(*integers("W", 32), *integers("X", 64), *others(), *memory()),
        *(*floating_point("S", 32), *floating_point("D", 64), *float_moves()),
        *(*vectors("$d", 8), *vectors("$q", 16), *lanes()),
    )
    made = [
        Draft(rng, opcode).case(template)
        for opcodes, template in forms
        for opcode in expand(opcodes) * (count - count // 4)
    ]
    return {AARCH64: [*made, *branches(rng, count)]}


UNTESTABLE = (
    # Calls, returns, indirect jumps and jump tables.
    "BLR{,NoIP,_BTI} TCRETURNri{,x16x17,x17,notx16,ALL} RET{,_ReallyLR} BR "
    "JumpTableDest{8,16,32} "
    # They end the program, or compute nothing.
    "BRK UDF PRFM{ui,roW,roX} PRFUMi "
    # The table leaves a return address's signature out.
    "{PAC,AUT}I{A,B}{SP,Z} PAUTH_{PRO,EPI}LOGUE XPACLRI "
    # llc expands them before the point at which the cases start.
    "F128CSEL SpeculationSafeValue{W,X}"
)

SUITE = Suite(
    cases=cases,
    untestable=frozenset(expand(UNTESTABLE)),
    planted="target aarch64\nEONXrr (d a b) d = a ^ b\n",
    planted_opcode="EONXrr",
)
