#include "mir/Reading.h"

using namespace llvm;

namespace mirfix {

Reading::~Reading() {
  // The function frees the blocks that it holds.
  for (auto [Id, Mention] : UndefinedBlocks)
    MF.push_back(Parser.MBBSlots[Id]);
}

MachineBasicBlock *Reading::block(unsigned Id, StringRef Mention) {
  // Larger numbers are keys that DenseMap keeps for itself.
  Id = std::min(Id, ~0U - 2);
  MachineBasicBlock *&MBB = Parser.MBBSlots[Id];
  if (!MBB) {
    MBB = MF.CreateMachineBasicBlock();
    UndefinedBlocks[Id] = Mention;
  }
  return MBB;
}

VRegInfo &Reading::virtualRegister(unsigned Id) {
  VRegInfo &Info = Parser.getVRegInfo(Id);
  std::vector<unsigned> &Ids = Result.Origin.VirtualIds;
  if (Info.VReg.virtRegIndex() >= Ids.size())
    Ids.resize(Info.VReg.virtRegIndex() + 1, Id);
  return Info;
}

bool Reading::readRegisterName(StringRef &Rest, Register &Reg) {
  const char *Begin = Rest.begin();
  if (!Rest.consume_front("$"))
    return fail(Rest, "expected a physical register, such as '$r0'");
  if (!Parser.Target.getRegisterByName(takeName(Rest), Reg))
    return true;
  StringRef Name = between(Begin, Rest.begin());
  return fail(Name, "unknown register '{}' {}", Name, File.TargetHint);
}

bool Reading::setClass(VRegInfo &Info, StringRef Name, StringRef Where) {
  const TargetRegisterClass *Class = Parser.Target.getRegClass(Name);
  if (Class && Info.Kind == VRegInfo::NORMAL && Info.D.RC != Class)
    return fail(Where, "this register already has the class '{}'",
                StringRef(TRI.getRegClassName(Info.D.RC)).lower());
  if (Class) {
    Info.Kind = VRegInfo::NORMAL;
    Info.D.RC = Class;
    MF.getRegInfo().setRegClass(Info.VReg, Class);
  } else if (const RegisterBank *Bank = Parser.Target.getRegBank(Name)) {
    Info.Kind = VRegInfo::REGBANK;
    Info.D.RegBank = Bank;
    MF.getRegInfo().setRegBank(Info.VReg, *Bank);
  } else if (Name == "_") {
    Info.Kind = VRegInfo::GENERIC;
    Info.D.RegBank = nullptr;
  } else {
    return fail(Where, "unknown register class '{}' {}", Name, File.TargetHint);
  }
  return true;
}

/// A dump leaves out dead objects. A wider gap than this is not theirs.
constexpr unsigned MaxDeadObjects = 1U << 16;

static int createObject(MachineFrameInfo &Frame, const StackObject &Object) {
  uint64_t Size = std::max<uint64_t>(Object.Size, 1);
  Align Alignment(isPowerOf2_64(Object.Alignment) ? Object.Alignment : 1);
  int Index = 0;
  if (Object.IsFixed && Object.IsSpillSlot)
    Index = Frame.CreateFixedSpillStackObject(Size, Object.Offset,
                                              Object.IsImmutable);
  else if (Object.IsFixed)
    Index = Frame.CreateFixedObject(Size, Object.Offset, Object.IsImmutable,
                                    Object.IsAliased);
  else if (Object.IsVariableSized)
    Index = Frame.CreateVariableSizedObject(Alignment, nullptr);
  else
    Index = Frame.CreateStackObject(Size, Alignment, Object.IsSpillSlot,
                                    nullptr, Object.StackId);
  Frame.setObjectOffset(Index, Object.Offset);
  Frame.setStackID(Index, Object.StackId);
  if (Object.LocalOffset)
    Frame.mapLocalFrameObject(Index, *Object.LocalOffset);
  if (Object.IsDead)
    Frame.RemoveStackObject(Index);
  return Index;
}

void Reading::createObjects(std::vector<StackObject> Objects) {
  MachineFrameInfo &Frame = MF.getFrameInfo();
  // Fixed objects are made from -1 downwards, and numbered from the lowest.
  auto Rank = [](const StackObject &Object) {
    return std::pair(!Object.IsFixed, Object.IsFixed ? ~Object.Id : Object.Id);
  };
  stable_sort(Objects, [&](const StackObject &A, const StackObject &B) {
    return Rank(A) < Rank(B);
  });
  for (const StackObject &Object : Objects) {
    while (!Object.IsFixed && Object.Id < MaxDeadObjects &&
           Frame.getObjectIndexEnd() < int(Object.Id))
      Frame.RemoveStackObject(Frame.CreateStackObject(1, Align(1), false));
    slots(Object.IsFixed)[Object.Id] = createObject(Frame, Object);
  }
}

} // namespace mirfix
