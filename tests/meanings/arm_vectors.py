"""ARM's templates for floating point and NEON."""

from .arm_machines import ALWAYS
from .arm_operands import READS, SETS, Forms

FPSCR = "implicit $fpscr_rm"
COMPARED = (
    f"implicit-def $fpscr_nzcv, {FPSCR}; FMSTAT {ALWAYS}, {SETS}, implicit $fpscr_nzcv"
)
# LLVM promises nothing of the other half of a half-precision result.
LOW_HALF = "$r1 = VMOVRH $s1, {al}; $s1 = VMOVSR $r1, {al}"
# For each type of lane: its bits, and the values of op and cmode that fill it.
SPLATS = {
    "i8": (8, "{splat 14}"),
    "i16": (16, "{splat 8 10}"),
    "i32": (32, "{splat 0 2 4 6 12 13}"),
    "i64": (64, "{splat 30}"),
    "f32": (32, "{between 0 255}"),
}


def floating_point() -> Forms:
    forms = [
        ("VMOVRS", "$r0 = OP $s1, {p}"),
        ("VMOVSR", "$s1 = OP $r0, {p}"),
        ("VMOVRH", "$r0 = OP $s1, {al}"),
        ("VMOVHR", "$s1 = OP $r0, {al}; " + LOW_HALF),
        ("VMOVHcc", "$s1 = OP $s1, $s2, {cc}; " + LOW_HALF),
        ("VMOVH", "$s1 = OP $s2"),
        ("VINSH", "$s1 = OP $s1, $s2"),
        ("VSEL{EQ,VS,GE,GT}H", f"$s1 = OP $s2, $s3, {READS}; " + LOW_HALF),
        ("VMOVDRR", "$d1 = OP $r0, $r1, {p}"),
        ("VMOVRRD", "$r0, $r1 = OP $d1, {p}"),
        ("VMOVRRS", "$r0, $r1 = OP $s1, $s2, {p}"),
        ("VMOVSRR", "$s1, $s2 = OP $r0, $r1, {p}"),
        ("VCVTDS", f"$d1 = OP $s0, {{p}}, {FPSCR}"),
        ("VCVTSD", f"$s0 = OP $d1, {{p}}, {FPSCR}"),
        ("FMSTAT", f"VCMPS $s1, $s2, {{al}}, {COMPARED}"),
    ]
    for kind in "SD":
        d, a, b = (f"${kind.lower()}{n}" for n in (1, 2, 3))
        forms += [
            (f"{opcodes}{kind}", template)
            for opcodes, template in (
                ("V{MOV,NEG,ABS}", f"{d} = OP {a}, {{p}}"),
                ("FCONST", f"{d} = OP {{between 0 255}}, {{p}}"),
                ("VSQRT", f"{d} = OP {a}, {{p}}, {FPSCR}"),
                ("V{ADD,SUB,MUL,DIV,NMUL}", f"{d} = OP {a}, {b}, {{p}}, {FPSCR}"),
                ("V{ML,NML,FM,FNM}{A,S}", f"{d} = OP {d}, {a}, {b}, {{p}}, {FPSCR}"),
                ("VCMP{,E}", f"OP {a}, {b}, {{al}}, {COMPARED}"),
                ("VCMP{,E}", f"OP {a}, {a}, {{al}}, {COMPARED}"),
                ("VCMP{,E}Z", f"OP {a}, {{al}}, {COMPARED}"),
                ("V{S,U}ITO", f"{d} = OP $s0, {{p}}"),
                ("VTO{S,U}IZ", f"$s0 = OP {a}, {{p}}"),
                ("VSEL{EQ,VS,GE,GT}", f"{d} = OP {a}, {b}, {READS}"),
            )
        ]
        forms.append((f"VMOV{kind}cc", f"{d} = OP {d}, {a}, {{cc}}"))
    return forms


def neon() -> Forms:
    forms = [
        ("VEXTq64", "$q1 = OP $q2, $q1, {between 0 1}, {al}"),
        ("VLDMQIA", "$q1 = OP {base 16}, {al}"),
        ("VSTMQIA", "OP $q1, {base 16}, {al}"),
        ("VLD1d64QPseudo", "$q0_q1 = OP {base 32}, 0, {al}"),
        ("VST1d64QPseudo", "OP {base 32}, 0, $q0_q1, {al}"),
    ]
    for bank, size in (("d", 8), ("q", 16)):
        d, a, b = (f"${bank}{n}" for n in (1, 2, 9))
        base, lanes = f"{{base {size}}}, 0", f"1{bank}{{8,16,32,64}}"
        forms += [
            (f"V{{AND,ORR,EOR,BIC,ORN}}{bank}", f"{d} = OP {a}, {b}, {{al}}"),
            (f"VMVN{bank}", f"{d} = OP {a}, {{al}}"),
            (f"V{{BSP,BSL,BIT,BIF}}{bank}", f"{d} = OP {d}, {a}, {b}, {{al}}"),
            (f"VREV64{bank}32", f"{d} = OP {a}, {{al}}"),
            (f"VDUP{{8,16,32}}{bank}", f"{d} = OP $r0, {{al}}"),
            (f"VLD1DUP{bank}{{8,16,32}}", f"{d} = OP {{base}}, 0, {{al}}"),
            (f"VLD{lanes}", f"{d} = OP {base}, {{al}}"),
            (f"VLD{lanes}wb_fixed", f"{d}, $r4 = OP {base}, {{al}}"),
            (f"VLD{lanes}wb_register", f"{d}, $r4 = OP {base}, $r5, {{al}}"),
            (f"VST{lanes}", f"OP {base}, {d}, {{al}}"),
            (f"VST{lanes}wb_fixed", f"$r4 = OP {base}, {d}, {{al}}"),
            (f"VST{lanes}wb_register", f"$r4 = OP {base}, $r5, {d}, {{al}}"),
        ]
        for kind, (bits, splat) in SPLATS.items():
            names = "{MOV,MVN}" if kind in ("i16", "i32") else "MOV"
            forms.append((f"V{names}v{8 * size // bits}{kind}", f"{d} = OP {splat}, {{al}}"))
    return forms + single_lanes()


def single_lanes() -> Forms:
    forms = []
    for bits in (8, 16, 32):
        in_d, in_q = (f"{{between 0 {width // bits - 1}}}" for width in (64, 128))
        kinds = "i" if bits == 32 else "{u,s}"
        forms += [
            (f"VGETLN{kinds}{bits}", f"$r0 = OP $d17, {in_d}, {{p}}"),
            (f"VSETLNi{bits}", f"$d17 = OP $d17, $r0, {in_d}, {{p}}"),
            (f"VDUPLN{bits}d", f"$d1 = OP $d2, {in_d}, {{al}}"),
            (f"VDUPLN{bits}q", f"$q1 = OP $d2, {in_d}, {{al}}"),
            (f"VEXTd{bits}", f"$d1 = OP $d2, $d1, {in_d}, {{al}}"),
            (f"VEXTq{bits}", f"$q1 = OP $q2, $q1, {in_q}, {{al}}"),
            (f"VLD1LNd{bits}", f"$d1 = OP {{base}}, 0, $d1, {in_d}, {{al}}"),
            (f"VLD1LNq{bits}Pseudo", f"$q1 = OP {{base}}, 0, $q1, {in_q}, {{al}}"),
            (f"VST1LNd{bits}", f"OP {{base}}, 0, $d1, {in_d}, {{al}}"),
            (f"VST1LNq{bits}Pseudo", f"OP {{base}}, 0, $q1, {in_q}, {{al}}"),
        ]
    return forms
