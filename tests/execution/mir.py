"""An editable view of llc's MIR dumps. It shares no code with mirfix."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from .targets import Target, Units

FLAG_ORDER = (
    "implicit implicit-def def internal dead killed undef early-clobber renamable"
).split()
REGISTER = re.compile(rf"((?:(?:{'|'.join(FLAG_ORDER)}) )*)\$(\w+)(.*)")


@dataclass(eq=False)
class Operand:
    """A register with its flags, or any other operand, which has only `rest`."""

    register: str
    flags: set[str]
    rest: str
    is_def: bool

    @staticmethod
    def parse(text: str, is_result: bool) -> "Operand":
        match = REGISTER.fullmatch(text)
        if not match:
            return Operand("", set(), text, False)
        flags = set(match[1].split())
        is_def = is_result or bool(flags & {"def", "implicit-def"})
        return Operand(match[2], flags, match[3], is_def)

    def __str__(self) -> str:
        if not self.register:
            return self.rest
        flags = sorted(self.flags, key=FLAG_ORDER.index)
        return " ".join([*flags, f"${self.register}{self.rest}"])


class Instruction:
    def __init__(self, text: str) -> None:
        text, separator, memory = text.partition(" :: ")
        self.memory = separator + memory
        match = re.fullmatch(
            r"(?:([a-z$][\w$, -]*) = )?((?:[a-z-]+ )*(\w+)) ?(.*)", text
        )
        if not match:
            raise ValueError(f"not an instruction: {text}")
        results, self.head, self.opcode, operands = match.groups("")
        self.results = [Operand.parse(o, True) for o in results.split(", ") if o]
        self.operands = [Operand.parse(o, False) for o in operands.split(", ") if o]

    @property
    def defs(self) -> list[Operand]:
        return self.results + [o for o in self.operands if o.is_def]

    @property
    def uses(self) -> list[Operand]:
        return [o for o in self.operands if o.register and not o.is_def]

    @property
    def reads(self) -> list[Operand]:
        return [o for o in self.uses if "undef" not in o.flags]

    @property
    def is_call(self) -> bool:
        return any(o.rest.startswith(("csr_", "hexagoncsr")) for o in self.operands)

    @property
    def members(self) -> list["Instruction"]:
        return [self]

    def __str__(self) -> str:
        results = ", ".join(map(str, self.results))
        operands = ", ".join(map(str, self.operands))
        text = f"{self.head} {operands}".rstrip() + self.memory
        return f"{results} = {text}" if results else text


class Bundle(Instruction):
    """Its `operands` are the header's. Its `defs` and `uses` are the members'."""

    def __init__(self, header: str) -> None:
        super().__init__(header)
        self.inside: list[Instruction] = []

    @property
    def members(self) -> list[Instruction]:
        return self.inside

    @property
    def defs(self) -> list[Operand]:
        return [o for member in self.inside for o in member.defs]

    @property
    def uses(self) -> list[Operand]:
        return [o for m in self.inside for o in m.uses if "internal" not in o.flags]

    @property
    def is_call(self) -> bool:
        return any(member.is_call for member in self.inside)

    def __str__(self) -> str:
        lines = [super().__str__() + " {", *(f"  {m}" for m in self.inside), "}"]
        return "\n    ".join(lines)


@dataclass(eq=False)
class Block:
    label: str
    successors: str = ""
    live_ins: list[str] = field(default_factory=list)
    code: list[Instruction] = field(default_factory=list)

    @property
    def name(self) -> str:
        return "bb." + re.split(r"\W", self.label)[1]

    def precedes(self, other: "Block") -> bool:
        return other.name in re.findall(r"bb\.\d+", self.successors)

    def __str__(self) -> str:
        lines = [self.successors] if self.successors else []
        if self.live_ins:
            lines.append("liveins: " + ", ".join(self.live_ins))
        lines += map(str, self.code)
        return f"  {self.label}\n" + "".join(f"    {line}\n" for line in lines)


class Function:
    def __init__(self, target: Target, header: str, body: str) -> None:
        self.target = target
        self.header = header
        self.name: str = re.findall(r"^name: +(\S+)", header, re.M)[-1]
        self.has_frame = bool(re.search(r"isCalleeSavedInfoValid: +true", header))
        self.blocks: list[Block] = []
        bundle: Bundle | None = None
        for line in filter(None, map(str.strip, body.splitlines())):
            if line.startswith("bb."):
                self.blocks.append(Block(line))
            elif line.startswith("successors:"):
                self.blocks[-1].successors = line
            elif line.startswith("liveins:"):
                self.blocks[-1].live_ins += re.findall(r"\$[\w:]+", line)
            elif line.endswith(" {"):
                bundle = Bundle(line.removesuffix(" {"))
                self.blocks[-1].code.append(bundle)
            elif line == "}":
                bundle = None
            else:
                code = bundle.members if bundle else self.blocks[-1].code
                code.append(Instruction(line))

    def instructions(self) -> Iterator[tuple[Block, Instruction]]:
        return ((b, i) for b in self.blocks for i in b.code)

    def bundles(self) -> Iterator[tuple[Block, Bundle]]:
        return ((b, i) for b, i in self.instructions() if isinstance(i, Bundle))

    def predecessors(self, block: Block) -> list[Block]:
        return [other for other in self.blocks if other.precedes(block)]

    def units(self, operands: list[Operand]) -> Units:
        """The allocatable units of the operands."""
        units = Units().union(*(self.target.units(o.register) for o in operands))
        return units & self.target.allocatable

    def listed_units(self, live_in: str) -> Units:
        register, _, mask = live_in[1:].partition(":")
        units = self.target.units(register)
        if not mask or len(units) != len(self.target.lanes):
            return units
        halves = zip(sorted(units, key=lambda u: int(u[1:])), self.target.lanes)
        return Units(unit for unit, lane in halves if int(mask, 16) & lane)

    def is_terminator(self, instruction: Instruction) -> bool:
        pattern = self.target.terminators
        return any(re.fullmatch(pattern, m.opcode) for m in instruction.members)

    def is_predicated(self, instruction: Instruction) -> bool:
        return bool(re.search(self.target.predicated, str(instruction)))

    def __str__(self) -> str:
        return self.header + "\n".join(map(str, self.blocks)) + "...\n"


class Module:
    def __init__(self, target: Target, text: str) -> None:
        parts = re.findall(r"(.*?^body: +\|\n)(.*?)^\.\.\.\n", text, re.M | re.S)
        self.functions = [Function(target, header, body) for header, body in parts]

    def __str__(self) -> str:
        return "".join(map(str, self.functions))
