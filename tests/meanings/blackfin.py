"""Blackfin's cases.

qemu has no Blackfin, so nothing here has run on another implementation. A model worked
the results out from the architecture's rules, and they go through the same comparison.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .harness import Case, Groups, Machine, Run, Suite, expand, signed

# `INPUTS | INSTRUCTION | RESULTS`, in hexadecimal. `m0` and `m4` are words of memory,
# `@4` is the address of `m4`, and `taken` says whether a jump was. $r3 and $p2 are scratch.
EXAMPLES = """
r1=12345678 | $p0 = MOVE $r1 | p0=12345678
a1=8012345678 | $a0 = MOVEaa $a1 | a0=8012345678
r1=80000001 | $a0 = MOVEad $r1 | a0=ff80000001
a0=1122223333 r1=44445555 | $a0l = MOVEal $r1l | a0=1122225555
a0=1122223333 r1=44445555 | $a0h = MOVEah $r1h | a0=1144443333
a0=1122223333 r1=44445566 | $a0x = MOVEax $r1l | a0=6622223333
a0=1122223333 a1=9900000000 | $a0x = MOVExx $a1x | a0=9922223333
a0=8122223333 r0=44445555 | $r0l = MOVExd $a0x | r0=4444ff81
cc=1 | $r0 = MOVECC_zext $cc | r0=1
r0=100 | $cc = MOVECC_nz $r0 | cc=1
r0=0 | $cc = MOVECC_nz $r0 | cc=0
az=1 cc=0 | $cc = MOVECC_get $az | cc=1
an=0 cc=1 | $an = MOVECC_put $cc | an=1
r0=1 r1=2 cc=1 | $r0 = MOVEcc $r0, $r1, $cc | r0=2
r0=1 r1=2 cc=0 | $r0 = MOVEcc $r0, $r1, $cc | r0=1
r0=1 r1=2 cc=1 | $r0 = MOVEncc $r0, $r1, $cc | r0=1
r0=1 r1=2 cc=0 | $r0 = MOVEncc $r0, $r1, $cc | r0=2
| $r0 = LOADimm7 -64 | r0=ffffffc0
| $r0 = LOADimm16 -32768 | r0=ffff8000
| $r0 = LOADuimm16 65535 | r0=ffff
r0=11112222 | $r0h = LOAD16i 43981 | r0=abcd2222
| $p0 = LOAD32imm 305419896 | p0=12345678
r1=11112222 r2=33334444 | $r0 = PACK $r1l, $r2h | r0=22223333
r0=1 | NOP | r0=1

p0=@0 m4=8091a2b3 | $r0 = LOAD32p $p0, 4 | r0=8091a2b3
p0=@0 m4=8091a2b3 | $r0 = LOAD32p_16z $p0, 6 | r0=8091
p0=@0 m4=8091a2b3 | $r0 = LOAD32p_16s $p0, 4 | r0=ffffa2b3
p0=@8 m4=8091a2b3 | $r0 = LOAD32p_8z $p0, -3 | r0=a2
p0=@0 m4=8091a2b3 | $r0 = LOAD32p_8s $p0, 6 | r0=ffffff91
p0=@4 m4=8091a2b3 r0=11112222 | $r0h = LOAD16pi $p0 | r0=a2b32222
p0=@4 m4=8091a2b3 | $r0, $p0 = LOAD32p_inc $p0 | r0=8091a2b3 p0=@8
p0=@0 r0=8091a2b3 | STORE32p $r0, $p0, 4 | m4=8091a2b3
p0=@0 r0=8091a2b3 m4=11223344 | STORE16p $r0, $p0, 6 | m4=a2b33344
p0=@0 r0=8091a2b3 m4=11223344 | STORE8p $r0, $p0, 5 | m4=1122b344
p0=@4 r0=8091a2b3 m4=11223344 | STORE16pi $r0h, $p0 | m4=11228091
p0=@4 r0=8091a2b3 | $p0 = STORE32p_inc $r0, $p0 | m4=8091a2b3 p0=@8
sp=@8 r0=8091a2b3 | PUSH $r0 | m4=8091a2b3 sp=@4
sp=@4 m4=8091a2b3 | $r0 = POP | r0=8091a2b3 sp=@8
sp=@8 fp=1111 rets=2222 | LINK 16 | m0=1111 m4=2222 fp=@0 sp=@-10
fp=@0 m0=1111 m4=2222 | UNLINK | fp=1111 rets=2222 sp=@8

r1=7fffffff r2=1 | $r0 = ADD $r1, $r2 | r0=80000000 az=0 an=1 ac0=0 v=1
r1=ffffffff r2=1 | $r0 = ADD $r1, $r2 | r0=0 az=1 an=0 ac0=1 v=0
r0=5 | $r0 = ADDimm7 $r0, -1 | r0=4 az=0 an=0 ac0=1 v=0
r0=11112222 r1=8000 r2=80000000 | $r0l = ADD16 $r1l, $r2h | r0=11110000 az=1 an=0 ac0=1 v=1
r1=1 r2=2 | $r0 = SUB $r1, $r2 | r0=ffffffff az=0 an=1 ac0=0 v=0
r1=80000000 r2=1 | $r0 = SUB $r1, $r2 | r0=7fffffff az=0 an=0 ac0=1 v=1
r0=11112222 r1=1 r2=2 | $r0h = SUB16 $r1l, $r2l | r0=ffff2222 az=0 an=1 ac0=0 v=0
r1=0 | $r0 = NEG $r1 | r0=0 az=1 an=0 ac0=1 v=0
r1=80000000 | $r0 = NEG $r1 | r0=80000000 az=0 an=1 ac0=0 v=1
p0=5 p1=fffffffe | $p0 = ADDpp $p1, $p0 | p0=3
p0=3 p1=5 | $p0 = SUBpp $p0, $p1 | p0=fffffffe
p0=3 | $p0 = ADDpimm7 $p0, -4 | p0=ffffffff
r0=10001 r1=30002 | $r0 = MUL32 $r0, $r1 | r0=50002
r1=c r2=3 | $r0 = AND $r1, $r2 | r0=0 az=1 an=0 ac0=0 v=0
r1=8000000c r2=a | $r0 = OR $r1, $r2 | r0=8000000e az=0 an=1 ac0=0 v=0
r1=c r2=a | $r0 = XOR $r1, $r2 | r0=6
r1=ffffffff | $r0 = NOT $r1 | r0=0 az=1 an=0
r0=1 | $r0 = BITSET $r0, 31 | r0=80000001 an=1
r0=7 | $r0 = BITCLR $r0, 1 | r0=5
r0=4 | $r0 = BITTGL $r0, 2 | r0=0 az=1
r1=12348081 | $r0 = MOVEzext $r1l | r0=8081 an=0
r1=12348081 | $r0 = MOVEsext $r1l | r0=ffff8081 an=1
r1=12348081 | $r0 = MOVEzext8 $r1 | r0=81
r1=12348081 | $r0 = MOVEsext8 $r1 | r0=ffffff81
r0=11112222 r1=f0000301 | $r0l = ONES $r1 | r0=11110007

r1=c0000001 | $r0 = SLLi $r1, 1 | r0=80000002 az=0 an=1
r1=80000010 | $r0 = SRLi $r1, 4 | r0=8000001 az=0 an=0
r1=80000010 | $r0 = SRAi $r1, 4 | r0=f8000001 az=0 an=1
r0=11112222 r1=8000 | $r0l = SLL16i $r1l, 1 | r0=11110000 az=1 an=0
r0=11112222 r1=80100000 | $r0l = SRL16i $r1h, 4 | r0=11110801
r0=11112222 r1=8010 | $r0h = SRA16i $r1l, 4 | r0=f8012222 an=1
r0=3 r1=4 | $r0 = SLLr $r0, $r1 | r0=30
r0=3 r1=20 | $r0 = SLLr $r0, $r1 | r0=0 az=1
r0=80000000 r1=1f | $r0 = SRLr $r0, $r1 | r0=1
r0=80000000 r1=100 | $r0 = SRLr $r0, $r1 | r0=0
r0=80000000 r1=1 | $r0 = SRAr $r0, $r1 | r0=c0000000
r0=80000000 r1=100 | $r0 = SRAr $r0, $r1 | r0=ffffffff

r0=5 r1=5 | $cc = SETEQdd $r0, $r1 | cc=1 az=1 an=0 ac0=1
r0=ffffffff r1=1 | $cc = SETLTdd $r0, $r1 | cc=1 az=0 an=1 ac0=1
r0=1 r1=ffffffff | $cc = SETULTdd $r0, $r1 | cc=1 az=0 an=1 ac0=0
r0=4 | $cc = BITTST $r0, 2 | cc=1
r0=4 | $cc = BITTST $r0, 3 | cc=0
cc=1 | $cc = NOTcc $cc | cc=0
cc=0 | $cc = NOTcc $cc | cc=1

a0=1122223333 | $a0 = CLRa | a0=0
r0=40004000 | $a0 = MULa $r0l, $r0h | a0=20000000
r0=c0004000 | $a0 = MULa $r0l, $r0h | a0=ffe0000000
r0=80008000 | $a0 = MULa $r0l, $r0h | a0=7fffffff
a0=ffffffff r0=20003 | $a0 = MAC $a0, $r0l, $r0h | a0=10000000b
a0=7ffffffffe r0=20003 | $a0 = MAC $a0, $r0l, $r0h | a0=7fffffffff
a0=2 r0=20003 | $a0 = MSU $a0, $r0l, $r0h | a0=fffffffff6
a0=8000000001 r0=20003 | $a0 = MSU $a0, $r0l, $r0h | a0=8000000000

cc=1 | JUMPcc $cc, %bb.<to> | taken=1
cc=0 | JUMPcc $cc, %bb.<to> | taken=0
cc=1 | JUMPncc $cc, %bb.<to> | taken=0
cc=0 | JUMPncc $cc, %bb.<to> | taken=1
"""

# What each compare says of 1 and 1, of 1 and 2, of 2 and 1, and of -1 and 1.
PAIRS = (("1", "1"), ("1", "2"), ("2", "1"), ("ffffffff", "1"))
COMPARES = {"EQ": "1000", "LT": "0101", "LE": "1101", "ULT": "0100", "ULE": "1100"}

IMPLICIT = {
    "ADD{,16,imm7} SUB{,16} NEG": "+az +an +ac0 +v +vs",
    "AND OR XOR NOT BIT{SET,CLR,TGL} MOVE{z,s}ext{,8}": "+az +an +ac0 +v",
    "S{LL,RL,RA}{i,16i,r}": "+az +an +v +vs",
    "SET{EQ,LT,LE,ULT,ULE}d{d,i}": "+az +an +ac0",
    "MULa MAC MSU": "+av0 +av0s +av1 +av1s",
    "PUSH POP": "+sp -sp",
    "LINK": "+sp +fp -sp -fp -rets",
    "UNLINK": "+sp +fp +rets -fp",
}
FLAGS = ("az", "an", "ac0", "v")
KEPT = {"sp": "i0", "fp": "i1", "rets": "i2"}
HERE = "$p2 = LOAD32imm <here>"


@dataclass(frozen=True)
class Example(Case):
    results: Sequence[int] = ()


def put(offset: int, value: int) -> list[str]:
    return [f"$r3 = LOAD32imm {signed(value)}", f"STORE32p $r3, $p2, {offset}"]


class Blackfin(Machine):
    def enter(self) -> list[str]:
        return ["liveins: $fp"]

    def leave(self) -> list[str]:
        return ["RTS implicit $rets"]

    def store(self, words: Sequence[int]) -> list[str]:
        return [HERE, *(line for i, w in enumerate(words) for line in put(4 * i, w))]

    def results(self, groups: Groups, folder: Path) -> Groups:
        def filled(run: Run) -> Run:
            assert isinstance(run.case, Example)
            return replace(run, words=run.case.results)

        return [[filled(run) for run in runs] for runs in groups]


def write(name: str, text: str) -> list[str]:
    value = int(text.lstrip("@"), 16)
    if text[0] == "@":
        return [f"${name} = MOVE $p2", f"${name} = ADDpimm7 ${name}, {value}"]
    if name[0] == "m":
        return put(int(name[1:]), value)
    lines = [f"$r3 = LOAD32imm {signed(value)}"]
    if name in ("a0", "a1"):
        top = (f"$r3 = LOAD32imm {value >> 32}", f"${name}x = MOVEax $r3l")
        return [*lines, f"${name} = MOVEad $r3", *top]
    if name in FLAGS:
        return [*lines, "$cc = MOVECC_nz $r3", f"${name} = MOVECC_put $cc"]
    return [*lines, f"${name} = {'MOVECC_nz' if name == 'cc' else 'MOVE'} $r3"]


def read(name: str, text: str) -> Iterator[tuple[list[str], int]]:
    """For each word of a result, the lines that bring it to r3, and its value."""
    value = int(text.lstrip("@"), 16)
    if text[0] == "@":
        lines = [f"$p1 = MOVE ${name}", "$p1 = SUBpp $p1, $p2", "$r3 = MOVE $p1"]
        yield lines, value % 2**32
    elif name in ("a0", "a1"):
        yield [f"$r3 = MOVE ${name}w"], value % 2**32
        top = ["$r3 = LOADimm7 0", f"$r3l = MOVExd ${name}x"]
        yield top, (value >> 32) | 0xFF00 * (value >> 39)
    elif name == "cc" or name in FLAGS:
        get = [f"$cc = MOVECC_get ${name}"] * (name != "cc")
        yield [*get, "$r3 = MOVECC_zext $cc"], value
    else:
        yield [f"$r3 = MOVE ${name}"], value


def example(line: str) -> Example:
    before, instruction, after = (part.strip() for part in line.split("|"))
    inputs, results = (dict(re.findall(r"(\w+)=(\S+)", text)) for text in (before, after))
    opcode = instruction.rpartition(" = ")[2].split()[0]
    implicit = " ".join(v for k, v in IMPLICIT.items() if opcode in expand(k))
    for operand in implicit.split():
        comma = "" if instruction.endswith(opcode) else ","
        instruction += f"{comma} implicit{'-def' * (operand[0] == '+')} ${operand[1:]}"

    lines = [HERE, *(f"${keeper} = MOVE ${name}" for name, keeper in KEPT.items())]
    for name, text in ({"m0": "0", "m4": "0"} | inputs).items():
        lines += write(name, text)
    lines.append(instruction)
    words = [int(results.pop(name, inputs.get(name, "0")), 16) for name in ("m0", "m4")]
    if "taken" in results:
        live = "liveins: $p2, $i0, $i1, $i2"
        lines = ["bb.<from>:", "liveins: $fp", *lines[:-1], *put(8, 1), instruction]
        lines += ["bb.<on>:", live, *put(8, 0), "bb.<to>:", live]
        words.append(int(results.pop("taken")))
    for name, text in results.items():
        for its_lines, value in read(name, text):
            lines += [*its_lines, f"STORE32p $r3, $p2, {4 * len(words)}"]
            words.append(value)
    lines += [f"${name} = MOVE ${keeper}" for name, keeper in KEPT.items()]
    return Example(opcode, lines, len(words), note=line, results=words)


def compares() -> Iterator[str]:
    for name, answers in COMPARES.items():
        for (a, b), answer in zip(PAIRS, answers):
            for kind, r in (("d", "r"), ("p", "p")):
                for form, second in ((kind, f"${r}1"), ("i", b)):
                    instruction = f"$cc = SET{name}{kind}{form} ${r}0, {second}"
                    yield f"{r}0={a} {r}1={b} | {instruction} | cc={answer}"


MACHINE = Blackfin("blackfin", "bfin", cpu="", features="", calling_convention="")
CASES: dict[Machine, list[Case]] = {
    MACHINE: [example(line) for line in (*EXAMPLES.splitlines(), *compares()) if line]
}
SUITE = Suite(
    cases=lambda rng, count: CASES,
    # They go to an address that an example does not have.
    untestable=frozenset(("JUMPp", "CALLp", "RTS")),
    planted="target bfin\nMUL32 (d a b) d = a + b\n",
    planted_opcode="MUL32",
)
