// A function's keys, read with LLVM's YAML mapping and applied as MIRParser
// applies them. Most of them only decide which registers are reserved.

#include "mir/Reading.h"
#include "syntax/HeaderExcerpt.h"

#include "llvm/CodeGen/MIRYamlMapping.h"
#include "llvm/CodeGen/TargetLowering.h"

using namespace llvm;

namespace {
/// LLVM 19's mapping lacks these two keys, but any release may have made a
/// dump.
struct FunctionKeys : yaml::MachineFunction {
  std::optional<bool> SaysSSA, SaysNoPHIs;
};
} // namespace

template <> struct yaml::MappingTraits<FunctionKeys> {
  static void mapping(IO &Stream, FunctionKeys &Keys) {
    MappingTraits<yaml::MachineFunction>::mapping(Stream, Keys);
    Stream.mapOptional("isSSA", Keys.SaysSSA);
    Stream.mapOptional("noPhis", Keys.SaysNoPHIs);
  }
};

namespace mirfix {
namespace {

// The keys that matter here.
constexpr StringLiteral ScalarKeys[] = {
    "name",          "tracksRegLiveness", "isSSA",        "noPhis",
    "callsEHReturn", "callsUnwindInit",   "hasEHFunclets"};
constexpr StringLiteral CollectionKeys[] = {
    "liveins", "calleeSavedRegisters", "frameInfo", "fixedStack",
    "stack",   "machineFunctionInfo",  "jumpTable"};

bool parse(Reading &R, const HeaderExcerpt &Keys, FunctionKeys &Into) {
  std::pair Context(&R, &Keys);
  auto OnDiagnostic = [](const SMDiagnostic &Diagnostic, void *Opaque) {
    auto [Reader, Excerpt] = *static_cast<decltype(Context) *>(Opaque);
    if (Diagnostic.getKind() == SourceMgr::DK_Error &&
        Reader->Result.Problems.empty())
      Reader->fail(Excerpt->lineOf(Diagnostic.getLoc().getPointer()),
                   "in the function's header: {}", Diagnostic.getMessage());
  };
  yaml::Input Input(Keys.text(), nullptr, OnDiagnostic, &Context);
  Input.setContext(&Input);
  Input.setAllowUnknownKeys(true);
  Input >> Into;
  if (Input.error() && R.Result.Problems.empty())
    R.fail(R.Text.Name, "cannot read the function's header");
  return R.Result.Problems.empty();
}

/// Unknown keys are allowed, because releases differ, but a slip in one of
/// these would silently change the result.
StringRef misspelledKey(StringRef Key) {
  for (StringRef Known : {"tracksRegLiveness", "liveins", "body"})
    if (Key != Known && toLower(Key[0]) == Known[0] &&
        Known.edit_distance_insensitive(Key, true, 2) <= 2)
      return Known;
  return {};
}

bool lacksClass(const VRegInfo *Info) {
  return Info->Kind == VRegInfo::UNKNOWN;
}

/// As llc decides when the key is missing.
bool looksLikeSSA(const MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  for (unsigned Index = 0; Index != MRI.getNumVirtRegs(); ++Index) {
    Register Reg = Register::index2VirtReg(Index);
    if (!MRI.def_empty(Reg) &&
        (!MRI.hasOneDef(Reg) || MRI.getOneDef(Reg)->getSubReg()))
      return false;
  }
  return MRI.getNumVirtRegs();
}

bool writesCalleeSaved(const MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  for (const MCPhysReg *Saved = MRI.getCalleeSavedRegs(); Saved && *Saved;
       ++Saved)
    for (MCRegAliasIterator Alias(*Saved, MRI.getTargetRegisterInfo(), true);
         Alias.isValid(); ++Alias)
      if (!MRI.def_empty(*Alias))
        return true;
  return false;
}

struct HeaderReader {
  explicit HeaderReader(Reading &R) : R(R), Frame(R.MF.getFrameInfo()) {}

  StringRef lineOf(const yaml::StringValue &Value) const {
    return Keys.lineOf(Value.SourceRange.Start.getPointer());
  }

  bool readRegister(StringRef Name, StringRef Where, Register &Reg) {
    if (R.readRegisterName(Name, Reg))
      return true;
    R.Result.Problems.back().Where = Where;
    return false;
  }

  bool readRegisters() {
    R.Result.DeclaresArguments = R.Text.find("liveins");
    Register Reg;
    auto LiveIns = Keys.PlainLiveIns;
    for (const yaml::MachineFunctionLiveIn &LiveIn : Yaml.LiveIns)
      LiveIns.emplace_back(LiveIn.Register.Value, lineOf(LiveIn.Register));
    for (auto [Name, Line] : LiveIns) {
      if (!readRegister(Name, Line, Reg))
        return false;
      R.MF.getRegInfo().addLiveIn(Reg);
    }
    if (!Yaml.CalleeSavedRegisters)
      return true;
    SmallVector<MCPhysReg, 16> Saved;
    for (const yaml::FlowStringValue &Name : *Yaml.CalleeSavedRegisters) {
      if (!readRegister(Name.Value, lineOf(Name), Reg))
        return false;
      Saved.push_back(Reg);
    }
    R.MF.getRegInfo().setCalleeSavedRegs(Saved);
    return true;
  }

  template <typename Object> StackObject objectOf(const Object &Slot) const {
    StackObject Result;
    Result.Id = std::min(Slot.ID.Value, ~0U - 2);
    Result.IsSpillSlot = Slot.Type == Object::SpillSlot;
    Result.StackId = Slot.StackID;
    Result.Size = Slot.Size;
    Result.Alignment = Slot.Alignment.valueOrOne().value();
    Result.Offset = Slot.Offset;
    Result.Saves = Slot.CalleeSavedRegister.Value;
    Result.SavesAt = lineOf(Slot.CalleeSavedRegister);
    Result.IsRestored = Slot.CalleeSavedRestored;
    return Result;
  }

  bool readSaved(std::vector<StackObject> Objects) {
    // The order of LLVM's list.
    stable_sort(Objects, [](const StackObject &A, const StackObject &B) {
      return std::pair(!A.IsFixed, A.Id) < std::pair(!B.IsFixed, B.Id);
    });
    std::vector<CalleeSavedInfo> Saved;
    for (const StackObject &Object : Objects) {
      Register Reg;
      if (Object.Saves.empty())
        continue;
      if (!readRegister(Object.Saves, Object.SavesAt, Reg))
        return false;
      Saved.emplace_back(Reg, R.slots(Object.IsFixed)[Object.Id])
          .setRestored(Object.IsRestored);
    }
    Frame.setCalleeSavedInfoValid(Yaml.FrameInfo.IsCalleeSavedInfoValid ||
                                  !Saved.empty());
    Frame.setCalleeSavedInfo(std::move(Saved));
    return true;
  }

  bool readStack() {
    std::vector<StackObject> Objects = Keys.PlainSlots;
    for (const yaml::FixedMachineStackObject &Slot : Yaml.FixedStackObjects) {
      StackObject &Object = Objects.emplace_back(objectOf(Slot));
      Object.IsFixed = true;
      Object.IsImmutable = Slot.IsImmutable;
      Object.IsAliased = Slot.IsAliased;
    }
    for (const yaml::MachineStackObject &Slot : Yaml.StackObjects) {
      StackObject &Object = Objects.emplace_back(objectOf(Slot));
      Object.IsVariableSized =
          Slot.Type == yaml::MachineStackObject::VariableSized;
      Object.LocalOffset = Slot.LocalOffset;
    }
    R.createObjects(Objects);
    return readSaved(std::move(Objects));
  }

  void readFrameInfo() {
    const yaml::MachineFrameInfo &Info = Yaml.FrameInfo;
    Frame.setFrameAddressIsTaken(Info.IsFrameAddressTaken);
    Frame.setReturnAddressIsTaken(Info.IsReturnAddressTaken);
    Frame.setHasStackMap(Info.HasStackMap);
    Frame.setHasPatchPoint(Info.HasPatchPoint);
    Frame.setStackSize(Info.StackSize);
    if (isPowerOf2_32(Info.MaxAlignment))
      Frame.ensureMaxAlignment(Align(Info.MaxAlignment));
    Frame.setAdjustsStack(Info.AdjustsStack);
    Frame.setHasCalls(Info.HasCalls);
    if (Info.MaxCallFrameSize != ~0U)
      Frame.setMaxCallFrameSize(Info.MaxCallFrameSize);
    Frame.setHasOpaqueSPAdjustment(Info.HasOpaqueSPAdjustment);
    Frame.setHasVAStart(Info.HasVAStart);
    Frame.setHasTailCall(Info.HasTailCall);
    Frame.setLocalFrameSize(Info.LocalFrameSize);
    R.MF.setCallsEHReturn(Yaml.CallsEHReturn);
    R.MF.setCallsUnwindInit(Yaml.CallsUnwindInit);
    R.MF.setHasEHFunclets(Yaml.HasEHFunclets);
  }

  void addToJumpTable(unsigned Table, StringRef Block) {
    if (unsigned Id = 0; Block.consume_front("%bb.") &&
                         !Block.consumeInteger(10, Id) && Id < ~0U - 2)
      R.JumpTables[Table].push_back(Id);
  }

  void readTables() {
    for (const yaml::MachineJumpTable::Entry &Table :
         Yaml.JumpTableInfo.Entries) {
      R.JumpTables.try_emplace(Table.ID.Value);
      for (const yaml::FlowStringValue &Block : Table.Blocks)
        addToJumpTable(Table.ID.Value, Block.Value);
    }
    for (const yaml::MachineConstantPoolValue &Entry : Yaml.Constants)
      R.addConstant(Entry.ID.Value, Entry.Value.Value, !Entry.IsTargetSpecific,
                    Entry.Alignment.valueOrOne());
  }

  /// A log prints neither the kind of a jump table nor the type of a constant.
  void readLogTables() {
    if (const TargetLowering *Lowering =
            R.MF.getSubtarget().getTargetLowering())
      Yaml.JumpTableInfo.Kind =
          MachineJumpTableInfo::JTEntryKind(Lowering->getJumpTableEncoding());
    for (auto [Id, Blocks] : scanLogTable(R.Text, "%jump-table.")) {
      R.JumpTables.try_emplace(Id);
      for (StringRef Block : split(Blocks, ' '))
        addToJumpTable(Id, Block);
    }
    for (auto [Id, Line] : scanLogTable(R.Text, "cp#")) {
      auto [Value, Digits] = Line.rsplit(", align=");
      uint64_t Alignment = 1;
      Digits.consumeInteger(10, Alignment);
      R.addConstant(Id, Value, /*IsIR=*/false,
                    Align(bit_floor(std::max<uint64_t>(Alignment, 1))));
    }
  }

  bool readLogTitle() {
    if (R.File.KeepsAll)
      readLogTables();
    Yaml.TracksRegLiveness = R.Text.Properties.contains("TracksLiveness");
    Yaml.SaysSSA = R.Text.Properties.contains("IsSSA");
    for (StringRef Rest : split(R.Text.Arguments, ',')) {
      Register Reg;
      if (Rest = Rest.trim(); Rest.empty())
        continue;
      if (!R.readRegisterName(Rest, Reg))
        return false;
      R.MF.getRegInfo().addLiveIn(Reg);
    }
    return true;
  }

  bool readKeys() {
    for (const HeaderEntry &Entry : R.Text.Header) {
      bool IsScalar = is_contained(ScalarKeys, Entry.Key);
      // LLVM's YAML parser would blame the next key.
      if (IsScalar && Entry.Text.rtrim().ends_with(":") && Entry.Value.empty())
        return R.fail(Entry.Key, "'{}' has no value", Entry.Key);
      if (IsScalar || is_contained(CollectionKeys, Entry.Key) ||
          (R.File.KeepsAll && Entry.Key == "constants"))
        Keys.add(Entry);
      else if (StringRef Meant = misspelledKey(Entry.Key); !Meant.empty())
        return R.fail(Entry.Key, "unknown key '{}'; did you mean '{}'?",
                      Entry.Key, Meant);
    }
    Yaml.MachineFuncInfo.reset(R.File.TM->createDefaultFuncInfoYAML());
    if (!parse(R, Keys, Yaml) || !readRegisters())
      return false;
    readFrameInfo();
    readTables();
    return readStack();
  }

  /// llc also writes each class in the body, so this long list is seldom read.
  bool readVirtualRegisters() {
    const HeaderEntry *Entry = R.Text.find("registers");
    if (!Entry || none_of(make_second_range(R.Parser.VRegInfos), lacksClass))
      return true;
    HeaderExcerpt List;
    List.add(*R.Text.find("name"));
    List.add(*Entry);
    FunctionKeys Listed;
    if (!parse(R, List, Listed))
      return false;
    for (const yaml::VirtualRegisterDefinition &Each : Listed.VirtualRegisters)
      if (VRegInfo *Info =
              R.Parser.VRegInfos.lookup(Each.ID.Value % (1U << 30));
          Info && lacksClass(Info) &&
          !R.setClass(*Info, Each.Class.Value,
                      List.lineOf(Each.Class.SourceRange.Start.getPointer())))
        return false;
    return true;
  }

  /// A register whose def was deleted has lost its class with it.
  void inferClassesFromUses() {
    MachineRegisterInfo &MRI = R.MF.getRegInfo();
    for (unsigned Index = 0; Index != MRI.getNumVirtRegs(); ++Index) {
      Register Reg = Register::index2VirtReg(Index);
      if (!MRI.getRegClassOrRegBank(Reg).isNull() || MRI.getType(Reg).isValid())
        continue;
      for (const MachineOperand &MO : MRI.reg_operands(Reg)) {
        const MachineInstr &MI = *MO.getParent();
        const TargetRegisterClass *Class =
            MI.isPHI()
                ? MRI.getRegClassOrNull(MI.getOperand(0).getReg())
                : compat::operandClass(R.MF, MI.getDesc(), MO.getOperandNo());
        if (Class && Class->isAllocatable() && !MO.getSubReg())
          MRI.setRegClass(Reg, Class);
      }
    }
  }

  void setProperties() {
    MachineFunctionProperties &Properties = R.MF.getProperties();
    bool HasPHI = any_of(R.MF, [](const MachineBasicBlock &MBB) {
      return !MBB.empty() && MBB.front().isPHI();
    });
    if (!(Yaml.SaysSSA ? *Yaml.SaysSSA : looksLikeSSA(R.MF)))
      Properties.reset(compat::Property::IsSSA);
    if (Yaml.SaysNoPHIs.value_or(!HasPHI))
      Properties.set(compat::Property::NoPHIs);
    if (!Yaml.TracksRegLiveness)
      Properties.reset(compat::Property::TracksLiveness);

    // Dumps before LLVM 20 do not say whether the frame is final. If nothing
    // writes a callee-saved register, it does no harm to suppose so.
    const HeaderEntry *Info = R.Text.find("frameInfo");
    if (Info && Info->Text.contains("hasMustTailInVarArgFunc") &&
        !Info->Text.contains("isCalleeSavedInfoValid") &&
        !R.MF.getRegInfo().getNumVirtRegs() && !writesCalleeSaved(R.MF))
      Frame.setCalleeSavedInfoValid(true);
  }

  bool readTargetInfo() {
    SMDiagnostic Complaint;
    SMRange Where;
    return !Yaml.MachineFuncInfo ||
           !R.File.TM->parseMachineFunctionInfo(*Yaml.MachineFuncInfo, R.Parser,
                                                Complaint, Where) ||
           R.fail(Keys.lineOf(Where.Start.getPointer()),
                  "in machineFunctionInfo: {}", Complaint.getMessage());
  }

  Reading &R;
  MachineFrameInfo &Frame;
  HeaderExcerpt Keys;
  FunctionKeys Yaml;
};

} // namespace

void readHeaderAndBody(Reading &R, StringRef LastInSSA) {
  HeaderReader Header(R);
  if (!(R.IsLog ? Header.readLogTitle() : Header.readKeys()))
    return;
  if (const TargetFrameLowering *Lowering =
          R.MF.getSubtarget().getFrameLowering();
      R.IsLog)
    R.createObjects(scanLogObjects(
        R.Text, LastInSSA, Lowering ? Lowering->getOffsetOfLocalArea() : 0));
  readBody(R);
  if (!R.Result.Problems.empty() || !Header.readVirtualRegisters() ||
      !Header.readTargetInfo())
    return;
  if (R.File.KeepsAll)
    R.createJumpTables(Header.Yaml.JumpTableInfo.Kind);
  Header.inferClassesFromUses();
  R.MF.getRegInfo().freezeReservedRegs();
  Header.setProperties();
  R.MF.getSubtarget().mirFileLoaded(R.MF);
}

} // namespace mirfix
