"""The operands of X86's opcodes, as templates of MIR.

`D`, `A` and `B` are the result and two inputs, and `T` is an input that is tied to the result.
`M` is an address, `I` an immediate, `U` an unsigned byte, `N` a shift's amount, `K` a
condition, `P` a predicate of floats and `L` the address of an LEA. A register may have
its bits after it, or `x` or `y` for a vector. Without them it has the form's.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from .harness import expand

SIZES = (8, 16, 32, 64)
CONDITIONS = {"O": 0, "C": 2, "Z": 4, "S": 8, "P": 10}
ALL = "OCZSP"


@dataclass(frozen=True)
class Form:
    """`flags` are those that the opcode defines. `floats` is the bits of a float input."""

    opcode: str
    operands: str
    size: str
    flags: str | None = None
    implicit: str = ""
    floats: int = 0


def forms(
    size: int | str,
    rows: dict[str, str],
    flags: str | None = None,
    implicit: str = "",
    floats: int = 0,
) -> Iterator[Form]:
    for patterns, operands in rows.items():
        for opcode in expand(patterns):
            yield Form(opcode, operands, str(size), flags, implicit, floats)


def binary(op: str, n: int) -> dict[str, str]:
    i = "i32" if n == 64 else "i"
    return {
        f"{op}{n}rr": "D=T B",
        f"{op}{n}r{i}": "D=T I",
        f"{op}{n}rm": "D=T M",
        f"{op}{n}mr": "M B",
        f"{op}{n}m{i}": "M I",
    }


def integers(n: int) -> Iterator[Form]:
    i = "i32" if n == 64 else "i"
    lo, hi = {8: ("al", "ah"), 16: ("ax", "dx"), 32: ("eax", "edx"), 64: ("rax", "rdx")}[n]
    pair = f"implicit-def ${lo}, implicit-def ${hi}, implicit ${lo}, implicit ${hi}"
    if n == 8:
        pair += ", implicit-def $ax, implicit $ax"
    yield from forms(n, binary("{ADD,SUB,AND,OR,XOR}", n), ALL)
    yield from forms(n, binary("{ADC,SBB}", n), ALL, "implicit $eflags")
    rows = {
        f"{{CMP,TEST}}{n}rr": "A B",
        f"{{CMP,TEST}}{n}r{i}": "A I",
        f"CMP{n}rm": "A M",
        f"{{CMP,TEST,LOCK_ADD,LOCK_SUB,LOCK_AND,LOCK_OR,LOCK_XOR}}{n}mr": "M B",
        f"{{CMP,TEST,LOCK_ADD,LOCK_SUB,LOCK_AND,LOCK_OR,LOCK_XOR}}{n}m{i}": "M I",
        f"NEG{n}r": "D=T",
        f"NEG{n}m": "M",
        f"LXADD{n}": "D=T M",
        f"ADD{n}rr_DB": "D=T B",
        f"ADD{n}r{i}_DB": "D=T I",
    }
    yield from forms(n, rows, ALL)
    yield from forms(n, {f"{{INC,DEC}}{n}r": "D=T", f"{{,LOCK_}}{{INC,DEC}}{n}m": "M"}, "OZSP")
    rows = {
        f"NOT{n}r": "D=T",
        f"NOT{n}m": "M",
        f"MOV{n}rr{{,_REV}}": "D=B",
        f"MOV{n}r{i}": "D=I",
        f"MOV{n}rm": "D=M",
        f"MOV{n}mr": "M B",
        f"MOV{n}m{i}": "M I",
        f"XCHG{n}rm": "D=T M",
    }
    yield from forms(n, rows)
    for op, flags in ("{SHL,SHR,SAR}", "CZSP"), ("{ROL,ROR}", ""):
        yield from forms(n, {f"{op}{n}ri": "D=T N", f"{op}{n}mi": "M N"}, flags)
        yield from forms(n, {f"{op}{n}rCL": "D=T", f"{op}{n}mCL": "M"}, "", "implicit $cl")
    for op, flags in ("{MUL,IMUL}", "OC"), ("{DIV,IDIV}", ""):
        yield from forms(n, {f"{op}{n}r": "B", f"{op}{n}m": "M"}, flags, pair)
    if n == 8:
        return
    rows = {
        f"IMUL{n}rr": "D=T B",
        f"IMUL{n}rm": "D=T M",
        f"IMUL{n}rr{i}": "D=B I",
        f"IMUL{n}rm{i}": "D=M I",
    }
    yield from forms(n, rows, "OC")
    rows = {
        f"BT{n}rr": "A B",
        f"BT{n}ri8": "A U",
        f"BT{n}mi8": "M U",
        f"BT{{S,R,C}}{n}rr": "D=T B",
        f"BT{{S,R,C}}{n}ri8": "D=T U",
    }
    yield from forms(n, rows, "C")
    yield from forms(n, {f"{{LZ,TZ,POP}}CNT{n}rr": "D=B", f"{{LZ,TZ,POP}}CNT{n}rm": "D=M"}, "CZ")
    yield from forms(n, {f"BS{{F,R}}{n}rr": "D=T B", f"BS{{F,R}}{n}rm": "D=T M"}, "Z")
    rows = {f"CMOV{n}rr": "D=T B K", f"CMOV{n}rm": "D=T M K"}
    yield from forms(n, rows, implicit="implicit $eflags")
    for narrow in (8, 16, 32)[: SIZES.index(n)]:
        op = "MOVSX" if narrow == 32 else "MOV{S,Z}X"
        yield from forms(n, {f"{op}{n}rr{narrow}": f"D=B{narrow}", f"{op}{n}rm{narrow}": "D=M"})
    if n == 16:
        return
    op = f"SH{{L,R}}D{n}"
    yield from forms(n, {f"{op}rri8": "D=T B N", f"{op}mri8": "M B N"}, "CZSP")
    yield from forms(n, {f"{op}rrCL": "D=T B", f"{op}mrCL": "M B"}, "", "implicit $cl")
    rows = {
        f"S{{HL,HR,AR}}X{n}rr": "D=A B",
        f"S{{HL,HR,AR}}X{n}rm": "D=M B",
        f"RORX{n}ri": "D=B N",
        f"RORX{n}mi": "D=M N",
    }
    yield from forms(n, rows)
    yield from forms(n, {f"ANDN{n}rr": "D=A B", f"ANDN{n}rm": "D=A M"}, "OCZS")
    yield from forms(n, {f"BSWAP{n}r": "D=T"})
    yield from forms(n, {f"SETB_C{n}r": "D="}, ALL, "implicit $eflags")


def singles() -> Iterator[Form]:
    yield from forms(8, {"MOV8rr_NOREX": "D=B", "MOV8rm_NOREX": "D=M", "MOV8mr_NOREX": "M B"})
    yield from forms(8, {"SETCCr": "D=K", "SETCCm": "M K"}, implicit="implicit $eflags")
    yield from forms(32, {"MOV{S,Z}X32rr8_NOREX": "D=B8", "MOV{S,Z}X32rm8_NOREX": "D=M"})
    yield from forms(32, {"MOV32r0": "D="}, ALL)
    yield from forms(32, {"MOV32r{1,_1}": "D="}, "OZSP")
    yield from forms(32, {"LEA64_32r": "D=L", "NOOP ENDBR{32,64}": ""})
    yield from forms(64, {"LEA64r": "D=L", "MOV64ri MOV32ri64": "D=I"})
    yield from forms(64, {"PREFETCH{T0,T1,T2,NTA}": "M"})
    for opcode, new, old in ("CBW", "ax", "al"), ("CWDE", "eax", "ax"), ("CDQE", "rax", "eax"):
        yield Form(opcode, "", "64", implicit=f"implicit-def ${new}, implicit ${old}")
    for opcode, e in ("CWD", ""), ("CDQ", "e"), ("CQO", "r"):
        implicit = f"implicit-def ${e}ax, implicit-def ${e}dx, implicit ${e}ax"
        yield Form(opcode, "", "64", implicit=implicit)


def scalars(v: str, t: str, n: int) -> Iterator[Form]:
    """`f` is a vector register of which only the lowest float counts."""
    first, merged = ("A", "A ") if v else ("T", "")
    other = "SS" if t == "SD" else "SD"
    basic = f"{v}{{ADD,SUB,MUL,DIV,MIN,MAX}}{t}"
    rows = {
        f"{basic}rr {v}M{{IN,AX}}C{t}rr": f"Df={first} B",
        f"{basic}rm {v}M{{IN,AX}}C{t}rm": f"Df={first} M",
        f"{basic}rr_Int": f"D={first} B",
        f"{basic}rm_Int": f"D={first} M",
        f"{v}CMP{t}rri": f"Df={first} B P",
        f"{v}CMP{t}rmi": f"Df={first} M P",
        f"{v}SQRT{t}r {v}CVT{t}2{other}rr": f"Df={merged}B",
        f"{v}SQRT{t}m {v}CVT{t}2{other}rm {v}CVTSI{{,64}}2{t}rm": f"Df={merged}M",
    }
    for suffix, bits in ("", 32), ("64", 64):
        rows[f"{v}CVTSI{suffix}2{t}rr"] = f"Df={merged}B{bits}"
        rows[f"{v}CVTT{t}2SI{suffix}rr{{,_Int}}"] = f"D{bits}=B"
        rows[f"{v}CVTT{t}2SI{suffix}rm{{,_Int}}"] = f"D{bits}=M"
    yield from forms("x", rows, None, "implicit $mxcsr", n)
    rows = {f"{v}{{,U}}COMI{t}rr": "A B", f"{v}{{,U}}COMI{t}rm": "A M"}
    yield from forms("x", rows, ALL, "implicit $mxcsr", n)
    yield from forms("x", {f"{v}MOV{t}rm_alt": "Df=M", f"FsFLD0{t}": "Df="}, floats=n)


def vectors(v: str, y: str) -> Iterator[Form]:
    first = "A" if v else "T"
    move = f"{v}MOV{{APS,APD,UPS,UPD,DQA,DQU}}{y}"
    two = (
        f"{v}P{{AND,ANDN,OR,XOR,ADDD,SUBD,ADDQ,SUBQ,CMPEQD}}@ {v}{{AND,ANDN,OR,XOR}}P{{S,D}}@"
        f" {v}PUNPCK{{L,H}}{{,Q}}DQ@ {v}UNPCK{{L,H}}P{{S,D}}@"
    )
    picks = f"{v}{{SHUF,BLEND}}P{{S,D}}@" + " VPBLENDD@" * bool(v)
    permutes = f"{v}PSHUFD@" + " VPERMILP{S,D}@" * bool(v)
    rows = {
        f"{move}rr{{,_REV}}": "D=B",
        f"{move}rm": "D=M",
        f"{move}mr {v}MOVNT{{PS,PD,DQ}}{y}mr": "M B",
        two.replace("@", f"{y}rr"): f"D={first} B",
        two.replace("@", f"{y}rm"): f"D={first} M",
        picks.replace("@", f"{y}rri"): f"D={first} B U",
        picks.replace("@", f"{y}rmi"): f"D={first} M U",
        permutes.replace("@", f"{y}ri"): "D=B U",
        permutes.replace("@", f"{y}mi"): "D=M U",
    }
    if v:
        rows[f"V{{PBROADCASTB,PBROADCASTW,PBROADCASTD,PBROADCASTQ,BROADCASTSS}}{y}rr"] = "D=Bx"
        rows[f"V{{PBROADCASTB,PBROADCASTW,PBROADCASTD,PBROADCASTQ,BROADCASTSS}}{y}rm"] = "D=M"
    if y:
        rows |= {
            "VBROADCASTSDYrr": "D=Bx",
            "VBROADCAST{SDY,F128,I128}rm": "D=M",
            "VEXTRACT{F,I}128rri": "Dx=B U",
            "VEXTRACT{F,I}128mri": "M B U",
            "VINSERT{F,I}128rri": "D=A Bx U",
            "VINSERT{F,I}128rmi": "D=A M U",
            "AVX_SET0 AVX2_SETALLONES": "D=",
        }
    else:
        rows |= {
            f"{v}MOV{{SS,SD,HLPS,LHPS}}rr": f"D={first} B",
            f"{v}MOV{{L,H}}P{{S,D}}rm": f"D={first} M",
            f"{v}MOV{{ZPQILo2PQI,DDUP}}rr": "D=B",
            f"{v}MOV{{SS,SD,DI2PDI,QI2PQI,64toPQI,DDUP}}rm": "D=M",
            f"{v}MOV{{SS,SD,PDI2DI,PQI2QI,PQIto64,LPS,LPD,HPS,HPD}}mr": "M B",
            f"{v}PINSR{{B,W,D}}rri": f"D={first} B32 U",
            f"{v}PINSRQrri": f"D={first} B64 U",
            f"{v}PINSR{{B,W,D,Q}}rmi": f"D={first} M U",
            f"{v}{{PEXTRB,PEXTRW,PEXTRD,EXTRACTPS}}rri": "D32=B U",
            f"{v}PEXTRQrri": "D64=B U",
            f"{v}{{PEXTRB,PEXTRW,PEXTRD,PEXTRQ,EXTRACTPS}}mri": "M B U",
            f"{v}MOVDI2PDIrr": "D=B32",
            f"{v}MOV64toPQIrr": "D=B64",
            f"{v}MOV{{SS,PDI}}2DIrr": "D32=B",
            f"{v}MOV{{SD,PQI}}to64rr": "D64=B",
        }
        yield Form(f"{v}MOVDI2SSrr", "Df=B32", "x", floats=32)
        yield Form(f"{v}MOV64toSDrr", "Df=B64", "x", floats=64)
    yield from forms("y" if y else "x", rows)
    for t, n in ("PS", 32), ("PD", 64):
        op = f"{v}{{ADD,SUB,MUL,DIV}}{t}{y}"
        rows = {f"{op}rr": f"D={first} B", f"{op}rm": f"D={first} M"}
        yield from forms("y" if y else "x", rows, None, "implicit $mxcsr", n)


FORMS = [
    *(form for n in SIZES for form in integers(n)),
    *singles(),
    *(f for v in ("", "V") for t, n in (("SS", 32), ("SD", 64)) for f in scalars(v, t, n)),
    *(form for v, y in (("", ""), ("V", ""), ("V", "Y")) for form in vectors(v, y)),
    *forms("x", {"V_SET0 V_SETALLONES FsFLD0F128": "D="}),
    Form("VZEROUPPER", "", "y", None, ", ".join(f"implicit-def $ymm{n}" for n in range(16))),
]

UNTESTABLE = """
    CALL{32,64}{r,m}{,_NT} TCRETURN{ri,mi}{,64} TAILJMP{r,m}{,64}
    TCRETURNdi{,64}cc TAILJMPd{,64}_CC JMP{32,64}{r,m}{,_NT} TRAP
"""  # They leave the case.
UNTESTABLE += " MOVPC32r ADJCALLSTACKDOWN{32,64}"  # The table chooses their values.
UNTESTABLE += " MOV{32,64}ImmSExti8 VASTART_SAVE_XMM_REGS"  # They need a frame.
UNTESTABLE += " CMOV_{GR8,GR16,GR32,FR32,FR64,VR128,VR256}"  # They share CMOV32rr's entry.
UNTESTABLE += " MOVSX{16,32}r{r,m}32 MOVSX16r{r,m}16 MOVZX16rm16"  # Only for disassembly.
