"""ARM's templates that have a stand-in, since qemu cannot run the opcode itself.

A pseudo that is gone before registers are allocated is compared with its expansion.
qemu-arm 7.2 aborts as it starts a processor of the M profile, so an opcode that only
those have is compared with Thumb-2 and NEON code that does the same.
"""

from collections.abc import Iterator

from .arm_operands import READS, SETS, Forms
from .arm_vectors import SPLATS
from .harness import expand

UNMASKED = "0, $noreg, $noreg"
Each = Iterator[tuple[str, str]]


def flag_setters() -> Each:
    for patterns, last, again in (
        ("{,t2}{ADD,SUB,RSB}Sri", "{modified}", "<0>"),
        ("{,t2}{ADD,SUB}Srr", "{twin}", "<0>"),
        ("{ADD,SUB,RSB}Srsi t2{ADD,SUB,RSB}Srs", "$r2, {shift}", "$r2, <0>"),
        ("{ADD,SUB,RSB}Srsr", "$r2, {amount}, {between 1 4}", "$r2, <0>, <1>"),
    ):
        for opcode in expand(patterns):
            real = f"$r0 = {opcode.replace('Sr', 'r')} $r1, {again}, {{al}}, def $cpsr"
            yield opcode, f"$r0 = OP $r1, {last}, {{al}}, {SETS} => {real}"
    for name in ("tADD", "tSUB"):
        for form, last in (("i3", "{between 0 7}"), ("i8", "{between 0 255}"), ("rr", "{twin}")):
            real = f"$r1, $cpsr = {name}{form} $r1, <0>, {{al}}"
            yield f"{name}S{form}", f"$r1 = OP $r1, {last}, {SETS} => {real}"
    for name in ("tADC", "tSBC"):
        real = f"$r1, $cpsr = {name} $r1, <0>, {{al}}, {READS}"
        yield f"{name}S", f"$r1 = OP $r1, {{twin}}, {SETS}, {READS} => {real}"
    yield "tRSBS", f"$r0 = OP $r1, {SETS} => $r0, $cpsr = tRSB $r1, {{al}}"


def write_backs() -> Each:
    def store(offset: str, real: str, again: str = "<1>") -> str:
        expansion = f"$r4 = {real} $r0, $r4, {again}, {{al}}"
        return f"$r4 = OP $r0, {{base}}, {offset}, {{al}} => {expansion}"

    for name in ("STR", "STRB"):
        yield f"{name}i_preidx", store("{mode2imm}", f"{name}_PRE_IMM", "<reach>")
        yield f"{name}r_preidx", store("{mode2reg}", f"{name}_PRE_REG")
    yield "STRH_preidx", store("{mode3}", "STRH_PRE")
    for name in expand("t2STR{,B,H}"):
        yield f"{name}_preidx", store("{offset -255 255}", f"{name}_PRE")
    yield "tLDR_postidx", "$r0, $r4 = OP {base}, {al} => $r4 = tLDMIA_UPD $r4, {al}, def $r0"


def selects() -> Each:
    yield "tMOVCCr_pseudo", "$r0 = OP $r0, $r1, {cc} => $r0 = t2MOVCCr $r0, $r1, <0>"
    choose = "$r0 = t2MOVCCr $r0, {}, <0>, $cpsr"
    for opcode, otherwise in (
        ("t2CSEL", "t2MOVr X"),
        ("t2CSINC", "t2ADDri X, 1"),
        ("t2CSINV", "t2MVNr X"),
        ("t2CSNEG", "t2RSBri X, 0"),
    ):
        for sources, first, second in (("$r1, $r2", "$r1", "$r2"), ("$zr, $zr", "$r12", "$r12")):
            yield opcode, (
                f"$r0 = OP {sources}, {{between 0 13}}, {READS} => $r12 = t2MOVi32imm 0; "
                f"$r0 = {otherwise.replace('X', second)}, {{al}}, $noreg; {choose.format(first)}"
            )


def long_shifts() -> Each:
    by_register = "$d31 = VDUP32d {}, {{al}}; $d30 = VSHL{}v1i64 $d30, $d31"
    negate = "$r12 = t2RSBri $r3, 0, {al}, $noreg; "
    for opcode, amount, shift in (
        ("MVE_LSLLi", "{between 1 32}", "$d30 = VSHLiv1i64 $d30, <0>"),
        ("MVE_LSRL", "{between 1 32}", "$d30 = VSHRuv1i64 $d30, <0>"),
        ("MVE_ASRLi", "{between 1 32}", "$d30 = VSHRsv1i64 $d30, <0>"),
        ("MVE_LSLLr", "{amount}", by_register.format("$r3", "u")),
        ("MVE_ASRLr", "{amount}", negate + by_register.format("$r12", "s")),
    ):
        yield opcode, (
            f"$r0, $r1 = OP $r0, $r1, {amount}, {{al}} => $d30 = VMOVDRR $r0, $r1, {{al}}; "
            f"{shift}, {{al}}; $r0, $r1 = VMOVRRD $d30, {{al}}"
        )


def vector_moves() -> Each:
    rest = f"{UNMASKED}, undef $q1"
    for kind, (bits, splat) in SPLATS.items():
        for name in ("VMOV", "VMVN") if kind in ("i16", "i32") else ("VMOV",):
            real = f"$q1 = {name}v{128 // bits}{kind} <0>, {{al}}"
            yield f"MVE_{name}imm{kind}", f"$q1 = OP {splat}, {rest} => {real}"
    for bits in (8, 16, 32):
        yield f"MVE_VDUP{bits}", f"$q1 = OP $r0, {rest} => $q1 = VDUP{bits}q $r0, {{al}}"
    for bits in (8, 16):
        for lane in (1, 128 // bits - 1):
            half, its_lane = divmod(lane, 64 // bits)
            d = f"$d{2 + half}"
            real = f"{d} = VSETLNi{bits} {d}, $r0, {its_lane}, {{al}}"
            yield f"MVE_VMOV_to_lane_{bits}", f"$q1 = OP $q1, $r0, {lane}, {{al}} => {real}"
            for kind in (f"u{bits}", f"s{bits}"):
                real = f"$r0 = VGETLN{kind} {d}, {its_lane}, {{al}}"
                yield f"MVE_VMOV_from_lane_{kind}", f"$r0 = OP $q1, {lane}, {{al}} => {real}"


def vector_accesses() -> Each:
    """The steps of a stand-in find the address in $r12."""
    load, narrow = "$d30 = VLD1d8 $r12, 0", "$d30 = VMOVN"
    accesses = {
        "LDR{BU8,HU16,WU32}": ["$q1 = VLD1q8 $r12, 0"],
        "STR{BU8,HU16,WU32}": ["VST1q8 $r12, 0, $q1"],
        "STRB16": [f"{narrow}v8i8 $q1", "VST1d8 $r12, 0, $d30"],
        "STRH32": [f"{narrow}v4i16 $q1", "VST1d8 $r12, 0, $d30"],
        "STRB32": [f"{narrow}v4i16 $q1", f"{narrow}v8i8 $q15", "VST1LNd32 $r12, 0, $d30, 0"],
    }
    for sign in "US":
        widen = f"VMOVL{sign.lower()}"
        accesses[f"LDRB{sign}16"] = [load, f"$q1 = {widen}v8i16 $d30"]
        accesses[f"LDRH{sign}32"] = [load, f"$q1 = {widen}v4i32 $d30"]
        accesses[f"LDRB{sign}32"] = [load, f"$q15 = {widen}v8i16 $d30", f"$q1 = {widen}v4i32 $d30"]
    for names, steps in accesses.items():
        for form in ("", "_pre", "_post"):
            results = ["$r4"] * bool(form) + ["$q1"] * ("LDR" in names)
            start = f"{', '.join(results)} = OP" if results else "OP"
            operands = "$q1, " * ("STR" in names) + "{base 16}, {offset -124 124 4}"
            stand_in = [
                "$r12 = t2MOVi32imm " + ("0" if form == "_post" else "<reach>"),
                "$r12 = t2ADDrr $r4, $r12, {al}, $noreg",
                *(f"{step}, {{al}}" for step in steps),
            ]
            if form:
                stand_in += ["$r12 = t2MOVi32imm <reach>", "$r4 = t2ADDrr $r4, $r12, {al}, $noreg"]
            yield f"MVE_V{names}{form}", f"{start} {operands}, {UNMASKED} => {'; '.join(stand_in)}"


def stand_ins() -> Forms:
    kinds = (flag_setters, write_backs, selects, long_shifts, vector_moves, vector_accesses)
    return [form for kind in kinds for form in kind()]
