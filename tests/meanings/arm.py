"""The cases for ARM and Thumb. arm_operands.py says how to read a template."""

from collections.abc import Iterator
from random import Random

from .arm_machines import ALWAYS, ARM, MVE, THUMB, Arm
from .arm_operands import READS, SETS, Draft, Forms
from .arm_stand_ins import stand_ins
from .arm_vectors import floating_point, neon
from .harness import Case, Machine, Suite, expand, signed, word

CARRY = f"{READS}, implicit-def dead $cpsr"


def second_operands(names: str, t2: bool = True) -> Iterator[tuple[str, str]]:
    """Each data-processing opcode with each form of its last operand."""
    wide, shifted = ("{,t2}", f" t2{names}rs") if t2 else ("", "")
    yield f"{wide}{names}ri", "{modified}"
    yield f"{wide}{names}rr", "{twin}"
    yield f"{names}rsi{shifted}", "$r2, {shift}"
    yield f"{names}rsr", "$r2, {amount}, {between 1 4}"


def data_processing() -> Forms:
    forms: Forms = []
    for names, template in (
        ("{ADD,SUB,RSB}", "$r0 = OP $r1, X, {p}, {s}"),
        ("{AND,ORR,EOR,BIC}", "{keeps}$r0 = OP $r1, X, {p}, {s}"),
        ("{ADC,SBC}", f"$r0 = OP $r1, X, {{al}}, {{s}}, {CARRY}"),
        ("CMP", f"OP $r1, X, {{p}}, {SETS}"),
        ("{TST,TEQ}", f"{{keeps}}OP $r1, X, {{p}}, {SETS}"),
    ):
        forms += [(ops, template.replace("X", x)) for ops, x in second_operands(names)]
    for ops, x in second_operands("RSC", t2=False):
        forms.append((ops, f"$r0 = OP $r1, {x}, {{al}}, {{s}}, {CARRY}"))
    return forms + [
        ("t2ORNri", "{keeps}$r0 = OP $r1, {modified}, {p}, {s}"),
        ("t2ORNrr", "{keeps}$r0 = OP $r1, $r2, {p}, {s}"),
        ("t2ORNrs", "{keeps}$r0 = OP $r1, $r2, {shift}, {p}, {s}"),
        ("{,t2}CMNri", f"OP $r1, {{modified}}, {{p}}, {SETS}"),
        ("{,t2}CMNzrr tCMNz tCMPr", f"OP $r1, {{twin}}, {{p}}, {SETS}"),
        ("CMNzrsi t2CMNzrs", f"OP $r1, $r2, {{shift}}, {{p}}, {SETS}"),
        ("CMNzrsr", f"OP $r1, $r2, {{amount}}, {{between 1 4}}, {{p}}, {SETS}"),
        ("t2{ADD,SUB}ri12", "$r0 = OP $r1, {between 0 4095}, {p}"),
        ("t2{ADD,SUB}spImm", "$sp = OP {stack}, {between 0 252 4}, {p}, $noreg"),
        ("t2{ADD,SUB}spImm12", "$sp = OP {stack}, {between 0 4092 4}, {p}"),
    ]


MOVES: Forms = [
    ("{,t2}{MOV,MVN}r MOVr_TC", "{keeps}$r0 = OP $r1, {p}, {s}"),
    ("{,t2}{MOV,MVN}i", "{keeps}$r0 = OP {modified}, {p}, {s}"),
    ("{,t2}MOVi16", "$r0 = OP {between 0 65535}, {p}"),
    ("{,t2}MOVTi16", "$r0 = OP $r0, {between 0 65535}, {p}"),
    ("{,t2}MOVi32imm", "$r0 = OP {any}"),
    ("{MOV,MVN}si t2MVNs", "{keeps}$r0 = OP $r1, {shift}, {p}, {s}"),
    ("{MOV,MVN}sr", "{keeps}$r0 = OP $r1, {amount}, {between 1 4}, {p}, {s}"),
    ("t2{LSL,ROR}ri", "{keeps}$r0 = OP $r1, {between 1 31}, {p}, {s}"),
    ("t2{LSR,ASR}ri", "{keeps}$r0 = OP $r1, {between 1 32}, {p}, {s}"),
    ("t2{LSL,LSR,ASR,ROR}rr", "{keeps}$r0 = OP $r1, {amount}, {p}, {s}"),
    ("{LSR,ASR}s1", f"{{keeps}}$r0 = OP $r1, {SETS}"),
    ("t2{LSR,ASR}s1", f"{{keeps}}$r0 = OP $r1, {{p}}, {SETS}"),
    ("RRX", f"$r0 = OP $r1, {READS}"),
    ("t2RRX", f"$r0 = OP $r1, {{p}}, $noreg, {READS}"),
    ("t2RRX", f"{{keeps}}$r0 = OP $r1, {{p}}, def $cpsr, {READS}"),
    ("{,t2}MOVCCr", "$r0 = OP $r0, $r1, {cc}"),
    ("{,t2}{MOV,MVN}CCi", "$r0 = OP $r0, {modified}, {cc}"),
    ("{,t2}MOVCCi16", "$r0 = OP $r0, {between 0 65535}, {cc}"),
    ("{,t2}MOVCCi32imm", "$r0 = OP $r0, {any}, {cc}"),
    ("MOVCCsi", "$r0 = OP $r0, $r1, {shift}, {cc}"),
    ("MOVCCsr", "$r0 = OP $r0, $r1, {amount}, {between 1 4}, {cc}"),
    ("t2MOVCC{asr,lsl,lsr,ror}", "$r0 = OP $r0, $r1, {between 1 31}, {cc}"),
    ("MSR t2MSR_AR", f"OP 8, $r1, {{p}}, {SETS}"),
    ("MRS t2MRS_AR", f"$r0 = OP {{al}}, {READS}; $r0 = T2UBFX $r0, 28, 3, {{al}}"),
]

ARITHMETIC: Forms = [
    ("MUL{,v5}", "{keeps}$r0 = OP $r1, $r2, {p}, {s}"),
    ("MLA{,v5}", "{keeps}$r0 = OP $r1, $r2, $r3, {p}, {s}"),
    ("{U,S}MULL{,v5}", "$r0, $r1 = OP $r2, $r3, {p}, $noreg"),
    ("{U,S}MLAL{,v5}", "$r0, $r1 = OP $r2, $r3, $r0, $r1, {p}, $noreg"),
    ("t2{U,S}MULL", "$r0, $r1 = OP $r2, $r3, {p}"),
    (
        "t2{U,S}MLAL {,t2}{UMAAL,SMLALD,SMLALDX} {,t2}SMLAL{B,T}{B,T}",
        "$r0, $r1 = OP $r2, $r3, $r0, $r1, {p}",
    ),
    (
        "t2MUL {,t2}{SMMUL,SMMULR,SMUAD,SMUADX,UDIV,SDIV,QADD,QSUB} {,t2}SMUL{B,T,W}{B,T}",
        "$r0 = OP $r1, $r2, {p}",
    ),
    (
        "t2MLA {,t2}{MLS,SMLAD,SMLADX} {,t2}SMML{A,S}{,R} {,t2}SMLA{B,T,W}{B,T}",
        "$r0 = OP $r1, $r2, $r3, {p}",
    ),
    ("{,t2}{S,U}XT{B,H} {,t2}UXTB16", "$r0 = OP $r1, {between 0 3}, {p}"),
    ("{,t2}{S,U}XTA{B,H}", "$r0 = OP $r1, $r2, {between 0 3}, {p}"),
    ("{,t2}{S,U}BFX", "$r0 = OP $r1, {field}, {p}"),
    ("{,t2}BFC", "$r0 = OP $r0, {mask}, {p}"),
    ("{,t2}BFI", "$r0 = OP $r0, $r1, {mask}, {p}"),
    ("{,t2}PKHBT", "$r0 = OP $r1, $r2, {between 0 31}, {p}"),
    ("{,t2}PKHTB", "$r0 = OP $r1, $r2, {between 1 32}, {p}"),
    ("{,t2}{CLZ,RBIT} {,t,t2}REV{,16,SH} t{S,U}XT{B,H} tMOVr", "$r0 = OP $r1, {p}"),
    ("{,t2}{S,U}SAT", "$r0 = OP {between 0 31}, $r1, {between 0 31}, {p}"),
    ("{,t2}{S,U}SAT", "$r0 = OP {between 0 31}, $r1, {between 33 63}, {p}"),
]

THUMB1: Forms = [
    ("tMOVi8", "{keeps}$r0, {narrow} = OP {between 0 255}, {p}"),
    ("tMOVSr", f"{{keeps}}$r0 = OP $r1, {SETS}"),
    # llc expands a 0 to no instruction at all. It selects tMOVi8 for that.
    ("tMOVi32imm", "$r0 = OP {nonzero}, implicit-def dead $cpsr"),
    ("t{ADD,SUB}i3", "$r0, {narrow} = OP $r1, {between 0 7}, {p}"),
    ("t{ADD,SUB}i8", "$r0, {narrow} = OP $r0, {between 0 255}, {p}"),
    ("t{ADD,SUB}rr", "$r0, {narrow} = OP $r1, {twin}, {p}"),
    ("t{ADC,SBC}", f"$r1, {{narrow}} = OP $r1, {{twin}}, {{p}}, {READS}"),
    ("tRSB", "$r0, {narrow} = OP $r1, {p}"),
    ("tMVN", "{keeps}$r0, {narrow} = OP $r1, {p}"),
    ("tMUL", "{keeps}$r0, {narrow} = OP $r1, $r0, {p}"),
    ("t{AND,ORR,EOR,BIC}", "{keeps}$r0, {narrow} = OP $r0, $r1, {p}"),
    ("t{LSR,ASR}ri", "{keeps}$r0, {narrow} = OP $r1, {between 0 31}, {p}"),
    ("tLSLri", "{keeps}$r0, {narrow} = OP $r1, {between 1 31}, {p}"),
    ("t{LSL,LSR,ASR}rr tROR", "{keeps}$r0, {narrow} = OP $r0, {amount}, {p}"),
    ("tADDhirr", "$r10 = OP $r10, $r1, {p}"),
    ("tCMPhir", f"OP $r10, $r1, {{p}}, {SETS}"),
    ("tCMPi8", f"OP $r1, {{between 0 255}}, {{p}}, {SETS}"),
    ("tTST", f"{{keeps}}OP $r1, $r2, {{p}}, {SETS}"),
    ("t{ADD,SUB}spi", "$sp = OP {stack}, {between 0 127}, {p}"),
    ("tADDrSPi", "$r4 = OP {stack}, {between 0 255}, {al}; $sp = tMOVr $r4, {al}"),
    ("tADDspr", "$r1 = t2MOVi {between 0 252 4}, {al}, $noreg; $sp = OP {stack}, $r1, {al}"),
    ("tADDrSP", "$r1 = OP {stack}, $r1, {al}; $r1 = t2SUBrr $r1, $r7, {al}, $noreg"),
    ("tLDRspi", "$r0 = OP {stack}, {scaled 255 4}, {p}"),
    ("tSTRspi", "OP $r0, {stack}, {scaled 255 4}, {p}"),
    ("tPUSH", "OP {p}, {registers}, implicit-def $sp, implicit {stack 32 16}"),
    ("tPOP", "OP {p}, {registers}, implicit-def $sp, implicit {stack 16}"),
]


def memory() -> Forms:
    forms: Forms = []

    def both(opcodes: str, address: str, data: str = "$r0", back: bool = False) -> None:
        """The loads, and the stores of the same name."""
        new = ", $r4" * back
        forms.append((opcodes, f"{data}{new} = OP {address}, {{p}}"))
        if "LDRS" not in opcodes or "VLDRS" in opcodes:
            stores = opcodes.replace("LDR", "STR")
            forms.append((stores, f"{'$r4 = ' * back}OP {data}, {address}, {{p}}"))

    for kind, size in (("", 4), ("B", 1), ("H", 2), ("SB", 1), ("SH", 2)):
        base, name = f"{{base {size}}}", f"LDR{kind}"
        both(f"t2{name}i12", f"{base}, {{offset 0 4095}}")
        both(f"t2{name}i8", f"{base}, {{offset -255 -1}}")
        both(f"t2{name}s", f"{base}, {{indexed}}")
        both(f"t2{name}_{{PRE,POST}}", f"{base}, {{offset -255 255}}", back=True)
        if kind in ("", "B"):
            both(f"{name}i12", f"{base}, {{offset -4095 4095}}")
            both(f"{name}rs", f"{base}, {{mode2reg}}")
            both(f"{name}_PRE_IMM", f"{base}, {{offset -4095 4095}}", back=True)
            both(f"{name}_POST_IMM", f"{base}, {{mode2imm}}", back=True)
            both(f"{name}_{{PRE,POST}}_REG", f"{base}, {{mode2reg}}", back=True)
        else:
            both(name, f"{base}, {{mode3}}")
            both(f"{name}_{{PRE,POST}}", f"{base}, {{mode3}}", back=True)
        if kind.startswith("S"):
            both(f"t{name}", f"{base}, {{index}}")
        else:
            both(f"t{name}r", f"{base}, {{index}}")
            both(f"t{name}i", f"{base}, {{scaled 31 {size}}}")
            forms.append((f"{{,t2}}LDA{kind}", f"$r0 = OP {base}, {{p}}"))
            forms.append((f"{{,t2}}STL{kind}", f"OP $r0, {base}, {{p}}"))
    both("t2LDRDi8", "{base 8}, {offset -1020 1020 4}", "$r2, $r0")
    both("t2LDRD_{PRE,POST}", "{base 8}, {offset -1020 1020 4}", "$r2, $r0", back=True)
    both("LDRD", "{base 8}, {mode3}", "$r0, $r1")
    both("LDRD_{PRE,POST}", "{base 8}, {mode3}", "$r0, $r1", back=True)
    both("VLDRS", "{base}, {mode5}", "$s1")
    both("VLDRD", "{base 8}, {mode5}", "$d1")
    return forms + [
        ("{LD,ST}M{IA,IB,DA,DB} t2{LD,ST}M{IA,DB}", "OP {base 36 16}, {p}, {registers}"),
        ("tLDMIA", "$r3 = tMOVr {base 16}, {al}; OP $r3, {al}, def $r0, def $r3"),
        ("V{LD,ST}M{S,D}IA", "OP {base 32}, {p}, {registers}"),
        (
            "{LD,ST}M{IA,IB,DA,DB}_UPD t2{LD,ST}M{IA,DB}_UPD t{LD,ST}MIA_UPD",
            "$r4 = OP {base 36 16}, {p}, {registers}",
        ),
        ("V{LD,ST}M{S,D}IA_UPD", "$r4 = OP {base 32}, {p}, {registers}"),
        ("V{LD,ST}M{S,D}DB_UPD", "$r4 = OP {base 32 32}, {p}, {registers}"),
        ("{t,t2}LDRpci", "$r0 = OP {literal}, {p}"),
        ("LDRcp", "$r0 = OP {literal}, 0, {p}"),
        ("{,t,t2}LEApcrel", "$r0 = OP {literal}, {al}; $r0 = T2LDRi12 $r0, 0, {al}"),
        ("{,t}LDRLIT_ga_abs", "$r0 = OP @f0; $r1 = T2MOVi32imm @f0; " + difference("$r1")),
        (
            "MEMCPY",
            "$r5 = ADDri {base 24}, 8, {al}, $noreg; "
            "$r5, $r4 = OP $r5, $r4, 3, def dead $r10, def dead $r11, def dead $r12; "
            "$r5 = SUBrr $r5, $r7, {al}, $noreg",
        ),
    ]


def exclusives() -> Forms:
    """A store succeeds only after an exclusive load of the same place."""
    forms: Forms = []

    def both(load: str, store: str, address: str, again: str = "$r4") -> None:
        forms.append((load, f"$r0 = OP {address}, {{p}}"))
        forms.append((store, f"$r2 = {load} {address}, {{al}}; $r0 = OP $r1, {again}, {{al}}"))

    for kind, size in (("", 4), ("B", 1), ("H", 2)):
        for t2 in ("", "t2"):
            both(f"{t2}LDAEX{kind}", f"{t2}STLEX{kind}", f"{{base {size}}}")
            if kind or not t2:
                both(f"{t2}LDREX{kind}", f"{t2}STREX{kind}", f"{{base {size}}}")
    for words in (0, 1, 255):
        both("t2LDREX", "t2STREX", f"{{base}}, {{words {words}}}", f"$r4, {words}")
    return forms


def compare_and_swaps() -> Forms:
    """$r1 is the expected value: what memory holds, with one bit flipped or none."""
    forms: Forms = []
    swap = "early-clobber $r0, early-clobber $r3 = OP $r4, $r1, $r2, implicit-def dead $cpsr"
    # $r3 is scratch, and llc's expansion cuts $r1 (see docs/llvm-faults.md).
    reset = "$r1 = T2MOVi32imm 0; $r3 = T2MOVi32imm 0"
    for kind, bits in (("B", 8), ("H", 16), ("", 32)):
        # A bit above the access must not count.
        for flip in (0, 1 << bits - 1, *[1 << bits] * (bits < 32)):
            expected = (
                f"$r1 = T2LDA{kind} {{base {bits // 8}}}, {{al}}; "
                f"$r1 = T2EORri $r1, {signed(flip)}, {{al}}, $noreg"
            )
            forms.append((f"{{,t}}CMP_SWAP_{bits}", f"{expected}; {swap}; {reset}"))
    return forms


def difference(other: str) -> str:
    """Leaves no address in $r0 or in the other register."""
    return f"$r0 = T2SUBrr $r0, {other}, {{al}}, $noreg; $r1 = T2MOVi32imm 0"


SYMBOLS: Forms = [
    (
        "{,t2}MOVTi16",
        "$r0 = T2MOVi16 target-flags(arm-lo16) @buffer, {al}; "
        "$r0 = OP $r0, target-flags(arm-hi16) @buffer, {al}; " + difference("$r7"),
    ),
    (
        "tADDi8",
        "$r0, dead $cpsr = tMOVi8 target-flags(arm-hi-8-15) @buffer, {al}; "
        + "".join(
            "$r0, dead $cpsr = tLSLri $r0, 8, {al}; "
            f"$r0, dead $cpsr = OP $r0, target-flags(arm-{byte}) @buffer, {{al}}; "
            for byte in ("hi-0-7", "lo-8-15", "lo-0-7")
        )
        + difference("$r7"),
    ),
]


# llc makes code of these that the A profile has too.
M_PROFILE: Forms = [
    ("t2MSR_M", f"OP 2048, $r1, {{p}}, {SETS}"),
    ("t2MRS_M", f"$r0 = OP 2048, {{al}}, {READS}; $r0 = t2UBFX $r0, 28, 3, {{al}}"),
    ("MVE_VORR", "$q0 = OP $q1, $q2, 0, $noreg, $noreg, undef $q0"),
    ("MQPRCopy", "$q0 = OP $q1"),
    ("MVE_VMOV_from_lane_32", "$r0 = OP $q1, {between 0 3}, {al}"),
    ("MVE_VMOV_to_lane_32", "$q1 = OP $q1, $r0, {between 0 3}, {al}"),
    ("MQQPRLoad", "$q0_q1 = OP {base 32}"),
    ("MQQPRStore", "OP $q0_q1, {base 32}"),
    ("MQQQQPRLoad", "$q0_q1_q2_q3 = OP {base 64}"),
    ("MQQQQPRStore", "OP $q0_q1_q2_q3, {base 64}"),
]

# Outside of a loop, llc turns a loop's pseudos into moves, compares and branches.
JUMP = "%bb.<taken>, implicit-def dead $cpsr"
BRANCHES = (
    (THUMB, "tCBZ tCBNZ", "OP $r0, %bb.<taken>"),
    (MVE, "t2DoLoopStart", "$lr = OP $r0"),
    (MVE, "t2DoLoopStartTP", "$lr = OP $r0, $r7"),
    (MVE, "t2WhileLoopStartLR", f"$lr = OP $r0, {JUMP}"),
    (MVE, "t2WhileLoopStartTP", f"$lr = OP $r0, $r7, {JUMP}"),
    (MVE, "t2LoopDec", "$lr = OP $lr, 1"),
    (MVE, "t2LoopEnd", f"OP $lr, {JUMP}"),
    (MVE, "t2LoopEndDec", f"$lr = OP $lr, {JUMP}"),
)


def branch(machine: Arm, opcode: str, template: str, rng: Random) -> Case:
    """Stores $lr, and whether the branch was taken."""
    live = "liveins: $r1, $r7, $r9, $lr"
    lines = [
        machine.point(),
        machine.move("$r9", "$lr"),
        *(machine.constant(r, rng.choice((0, 1, word(rng)))) for r in ("$r0", "$lr")),
        machine.constant("$r1", 1),
        template.replace("OP", opcode),
        "bb.<on>:",
        live,
        machine.constant("$r1", 0),
        "bb.<taken>:",
        live,
        machine.put("$r1", 0),
        machine.put("$lr", 1),
        machine.move("$lr", "$r9"),
    ]
    return Case(opcode, lines, 2)


def cases(rng: Random, count: int) -> dict[Machine, list[Case]]:
    made: dict[Machine, list[Case]] = {ARM: [], THUMB: [], MVE: []}

    def add(machine: Arm, opcode: str, template: str) -> None:
        template = template.replace("T2", machine.t2)
        for _ in range(count):
            made[machine].append(Draft(machine, rng, opcode).case(template))

    common = data_processing() + MOVES + ARITHMETIC + THUMB1 + memory() + SYMBOLS
    common += exclusives() + compare_and_swaps()
    for opcodes, template in common + floating_point() + neon() + stand_ins():
        for opcode in expand(opcodes):
            add(THUMB if opcode.startswith(("t", "MVE")) else ARM, opcode, template)
    for opcodes, template in M_PROFILE:
        for opcode in expand(opcodes):
            add(MVE, opcode, template)
    # Every condition on all flags.
    for nzcv in range(16):
        lines = [ARM.point(), ARM.constant("$r0", 0), *ARM.set_flags(nzcv)]
        lines += [f"$r0 = ORRri $r0, {1 << c}, {c}, $cpsr, $noreg" for c in range(14)]
        made[ARM].append(Case("ORRri", [*lines, ARM.put("$r0", 0)], 1))
    for machine, opcodes, template in BRANCHES:
        for opcode in expand(opcodes) * count:
            made[machine].append(branch(machine, opcode, template, rng))
    return made


UNTESTABLE = (
    # Calls, returns, indirect jumps and jump tables.
    "BLX{,_pred}{,_noip} tBLXr{,_noip} {,t}BX_CALL BMOVPCRX_CALL TCRETURNri{,notr12} "
    "TAILJMPr{,4} tTAILJMPr {,t}BX_RET tBX_RET_vararg MOVPCLR {,t2}LDMIA_RET tPOP_RET "
    "{,t}BX MOVPCRX tBRIND {,t}BR_JTr t2BR_JT BR_JT{m_i12,m_rs,add} {t,t2}TB{B,H}_JT "
    "{,t,t2}LEApcrelJT "
    # They end the program, or compute nothing.
    "{,t}TRAP {,t,t2}UDF t2IT t2BTI {PLD,PLDW,PLI}{i12,rs} t2{PLD,PLDW,PLI}{i12,i8,s} "
    # Data among the code.
    "CONSTPOOL_ENTRY JUMPTABLE_{ADDRS,TBB,TBH} "
    # It needs a frame that llc lays out.
    "tADDframe "
    # qemu cannot run them, and a stand-in would only repeat the entry.
    "t2WhileLoop{Setup,Start} t2{DLS,WLS,LE,LEUpdate} V{LD,ST}R_P0_off "
    "VM{RS,SR}_P0 tBLXNS_CALL WIN__DBZCHK t__brkdiv0 "
    # Their entries say only which half they read or write.
    "VCVT{B,T}{HS,HD,SH,DH}"
)

SUITE = Suite(
    cases=cases,
    untestable=frozenset(expand(UNTESTABLE)),
    planted="target arm thumb\nSMULBT (d a b) d = sext(a >> 16, 16) * sext(b, 16)\n",
    planted_opcode="SMULBT",
)
