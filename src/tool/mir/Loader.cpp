#include "mir/Loader.h"

#include "ir/IRExcerpt.h"
#include "source/Scalars.h"
#include "system/Workers.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace mirfix {
namespace {

bool parseModule(FileState &File, TextProblem &Problem) {
  StringRef IR = File.Docs->IsLog ? "" : File.Docs->IR;
  std::string Projection = projectIR(IR);
  SMDiagnostic Diagnostic;
  File.Module =
      parseAssemblyString(Projection, Diagnostic, File.Context, &File.Slots);
  if (File.Module)
    return true;
  StringRef Line;
  for (int Count = Diagnostic.getLineNo(); Count > 0 && !IR.empty(); --Count)
    Line = takeLine(IR);
  Problem = {Line.trim(),
             "in the embedded IR: " + Diagnostic.getMessage().str()};
  return false;
}

Expected<SharedTarget &> sharedTarget(const TargetSpec &Spec, const Module *M) {
  static auto &Known = *new StringMap<SharedTarget>;
  // A subtarget takes in the flags of the module for which it is first made.
  std::string Key = join(Spec.arguments(), " ");
  raw_string_ostream Stream(Key);
  SmallVector<Module::ModuleFlagEntry> Flags;
  if (M)
    M->getModuleFlagsMetadata(Flags);
  for (const Module::ModuleFlagEntry &Flag : Flags)
    Stream << *Flag.Key << *Flag.Val;
  SharedTarget &Shared = Known[Key];
  if (!Shared.TM)
    if (Error Failure = createTargetMachine(Spec).moveInto(Shared.TM))
      return Failure;
  return Shared;
}

std::string targetHint(const FileState &File, StringRef TripleOfIR) {
  const Triple &Used = File.TM->getTargetTriple();
  if (!TripleOfIR.empty() && Triple(TripleOfIR).getArch() != Used.getArch())
    return formatted("for {}; the embedded IR is for {}", Used.getArchName(),
                     TripleOfIR);
  return formatted("for {} in LLVM {}; check the target, and the release "
                   "that made the dump",
                   Used.getArchName(), LLVM_VERSION_MAJOR);
}

/// Null if the command line is to blame.
StringRef whereTargetIsNamed(const Documents &Docs, const TargetSpec &Flags,
                             const TargetSpec &Chosen) {
  StringRef First = Docs.Functions.front().Text.ltrim();
  if (!Chosen.namesTarget())
    return takeLine(First);
  if (!Flags.arguments().empty())
    return {};
  for (const RunLine &Line : Docs.RunLines)
    if (chooseTarget({}, Line.Command, "").namesTarget())
      return Line.Where;
  return tripleOf(Docs.IR);
}

std::string unquotedName(const FunctionText &Text) {
  return Text.IsLog ? Text.Name.str() : scalarValue(Text.Name);
}

/// llc writes the name '' for each function that has only a number. Any of them
/// will do if they are all alike.
Function *unnamedFunction(Module &M) {
  Function *Found = nullptr;
  for (Function &F : M) {
    if (F.hasName() || F.isDeclaration())
      continue;
    if (Found && (F.getAttributes() != Found->getAttributes() ||
                  F.getCallingConv() != Found->getCallingConv()))
      return nullptr;
    Found = &F;
  }
  return Found;
}

/// An edited copy, or a later dump in a log, finds the function made before.
Function *functionFor(FileState &File, StringRef Name) {
  Module &M = *File.Module;
  if (Function *Known = Name.empty() ? File.Unnamed : M.getFunction(Name))
    return Known;
  if (!File.Docs->IsLog && File.Docs->IR.contains("define"))
    return nullptr;
  // It keeps its name, by which earlier functions are compared.
  if (GlobalVariable *StandIn = M.getNamedGlobal(Name)) {
    StandIn->removeFromParent();
    File.Replaced.insertGlobalVariable(StandIn);
  }
  Function *New =
      Function::Create(FunctionType::get(Type::getVoidTy(File.Context), false),
                       Function::ExternalLinkage, Name, M);
  new UnreachableInst(File.Context, BasicBlock::Create(File.Context, "", New));
  if (Name.empty())
    File.Unnamed = New;
  return New;
}

/// Features that LLVM has dropped since the dump would each print a warning.
void dropUnknownFeatures(const TargetMachine &TM, Function &F) {
  StringRef Features = F.getFnAttribute("target-features").getValueAsString();
  ArrayRef<SubtargetFeatureKV> Table =
      TM.getMCSubtargetInfo()->getAllProcessorFeatures();
  SmallVector<StringRef, 64> Known;
  for (StringRef Feature : split(Features, ',')) {
    const auto *Found = lower_bound(Table, Feature.substr(1));
    if (Found != Table.end() && Feature.substr(1) == Found->Key)
      Known.push_back(Feature);
  }
  if (!Features.empty())
    F.addFnAttr("target-features", join(Known, ","));
}

bool neverReturns(const MachineInstr &MI) {
  return MI.getDesc().isTrap() ||
         (MI.isCall() && any_of(MI.operands(), [](const MachineOperand &MO) {
            const auto *Callee =
                MO.isGlobal() ? dyn_cast<Function>(MO.getGlobal()) : nullptr;
            return Callee && Callee->doesNotReturn();
          }));
}

bool endsAbruptly(const MachineFunction &MF) {
  return MF.empty() || MF.back().empty() ||
         !(MF.back().back().isTerminator() ||
           any_of(MF.back().instrs(), neverReturns));
}

/// Whether llc wrote the file, and nobody has made a test of it.
bool isPlainDump(const Documents &Docs, const FunctionText &Text) {
  return Docs.RunLines.empty() &&
         (Text.find("failedISel") || Docs.IR.ltrim().starts_with("; ModuleID"));
}

/// A person may leave out the last end marker, but llc does not.
bool isCutShort(const Documents &Docs, const FunctionDocument &Document,
                const FunctionText &Text, const MachineFunction *MF) {
  if (Document.Closed)
    return false;
  if (Docs.IsLog || !Text.Body.data() || (MF && !MF->getInstructionCount()))
    return true;
  bool EndsInsideLine = !Document.Text.ends_with("\n");
  if (isPlainDump(Docs, Text))
    return EndsInsideLine || !MF || endsAbruptly(*MF);
  return EndsInsideLine && (!MF || MF->back().empty());
}

Error readFunction(FileState &File, const FunctionText &Text,
                   StringRef LastInSSA, LoadedFunction &Result) {
  Function *F = functionFor(File, Result.Name);
  if (!F && Result.Name.empty())
    return failure(
        "the function has only a number, and the dump does not say which; name "
        "it in the IR, as 'opt -passes=name-anon-globals' does");
  if (!F)
    return failure("the embedded IR has no function '{}'", Result.Name);
  if (!File.Prepared.contains(F)) {
    if (Error Unknown = applyTarget(File.Spec, *File.TM, *F))
      return Unknown;
    dropUnknownFeatures(*File.TM, *F);
    File.Prepared.insert(F);
  }

  const TargetSubtargetInfo &Subtarget = *File.TM->getSubtargetImpl(*F);
  if (!File.Shared->Names)
    File.Shared->Names = std::make_unique<PerTargetMIParsingState>(Subtarget);
  Result.MF = File.Functions->make(*F, Subtarget);
  Result.MF->initTargetMachineFunctionInfo(Subtarget);
  compat::codeGen(*File.TM).registerMachineRegisterInfoCallback(*Result.MF);

  Reading R(File, *Result.MF, Text, Result);
  readHeaderAndBody(R, LastInSSA);
  return Error::success();
}

} // namespace

std::string Loader::nameOf(const FunctionDocument &Document) const {
  return unquotedName(scanFunction(Document.Text, isLog()));
}

std::unique_ptr<Loader> Loader::create(const Documents &Docs,
                                       const TargetSpec &Flags,
                                       TextProblem &Problem) {
  auto Result = std::make_unique<Loader>();
  FileState &File = Result->File;
  File.Docs = &Docs;
  StringRef TripleOfIR = tripleOf(Docs.IR);
  File.Spec = chooseTarget(Flags, commandsOf(Docs.RunLines), TripleOfIR);
  bool HasModule = parseModule(File, Problem);
  Expected<SharedTarget &> Shared = sharedTarget(File.Spec, File.Module.get());
  if (!Shared) {
    Problem = {whereTargetIsNamed(Docs, Flags, File.Spec),
               toString(Shared.takeError())};
    if (Docs.IsLog && !File.Spec.namesTarget())
      Problem.Message = "no target: a log does not name one, so pass --mtriple";
    return nullptr;
  }
  if (!HasModule)
    return nullptr;
  File.Unnamed = unnamedFunction(*File.Module);
  File.Shared = &*Shared;
  File.TM = Shared->TM.get();
  File.Module->setTargetTriple(compat::triple(File.TM->getTargetTriple()));
  File.Module->setDataLayout(File.TM->createDataLayout());
  File.Functions.emplace(*File.TM);
  File.Buffers.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(""), {});
  File.TargetHint = targetHint(File, TripleOfIR);
  return Result;
}

Register Loader::physicalRegister(StringRef Name) const {
  Register Reg;
  return File.Shared->Names && Name.consume_front("$") &&
                 !File.Shared->Names->getRegisterByName(Name, Reg)
             ? Reg
             : Register();
}

/// The first dump with a prologue speaks for the later ones, so that a pass
/// that spoils a register is not taken for a calling convention.
void Loader::settleCalleeSaved(const FunctionDocument &Dump,
                               LoadedFunction &Result) {
  SmallVector<Register> Unreserved;
  for (const Complaint &Said : Dump.Complaints)
    if (Register Reg = physicalRegister(Said.Register);
        Reg && Said.provesUnreserved())
      Unreserved.push_back(Reg);

  StringRef First = Dump.FirstWithPrologue;
  bool IsFirst = First.data() == Dump.Text.data();
  if (!First.empty() && !IsFirst && !File.Prologues.contains(First.data()))
    load({First, /*Closed=*/true, {}, {}, Dump.LastInSSA, First});
  auto Known = File.Prologues.find(First.data());
  CalleeSavedFacts Facts =
      Known != File.Prologues.end() && Known->second.Saved
          ? Known->second
          : inferCalleeSaved(*Result.MF, IsFirst, Unreserved);
  if (IsFirst)
    File.Prologues[First.data()] = Facts;

  const TargetRegisterInfo &TRI = *Result.MF->getSubtarget().getRegisterInfo();
  for (Register Reg : Unreserved)
    erase_if(Facts.Untracked,
             [&](Register Other) { return TRI.regsOverlap(Reg, Other); });
  Result.Origin.Untracked = std::move(Facts.Untracked);
  if (Facts.Saved) {
    Result.MF->getFrameInfo().setCalleeSavedInfo(std::move(*Facts.Saved));
    Result.MF->getFrameInfo().setCalleeSavedInfoValid(true);
  }
}

LoadedFunction Loader::load(const FunctionDocument &Document) {
  FunctionText Text = scanFunction(Document.Text, isLog());
  LoadedFunction Result;
  Result.Name = unquotedName(Text);
  Result.NameText = Text.Name;
  setActivity("reading the function '" + Result.Name + "'");
  Result.Origin.FromLog = isLog();
  // Only a code generator passes this option on to the target.
  static auto *IPRA = static_cast<cl::opt<bool> *>(
      cl::getRegisteredOptions().lookup("enable-ipra"));
  if (IPRA && IPRA->getNumOccurrences())
    Result.Origin.UsesIPRA = *IPRA;
  Result.Origin.TracksSubRegisters = File.Spec.SubRegLiveness;
  if (Text.Problem)
    Result.Problems.push_back(*Text.Problem);
  else if (Error Failure = readFunction(File, Text, Document.LastInSSA, Result))
    Result.Problems.push_back({Text.Name, toString(std::move(Failure))});

  if (!Result.Problems.empty())
    Result.MF.reset();
  if (!Text.Name.empty() &&
      isCutShort(*File.Docs, Document, Text, Result.MF.get())) {
    TextProblem Cut{Document.Text.rtrim().take_back(1),
                    formatted("the {} ends inside the function '{}'; it seems "
                              "to be cut short",
                              isLog() ? "dump" : "file", Result.Name)};
    // What a cut breaks, such as a jump to a later block, is not worth a word.
    if (isLog() || Text.find("failedISel"))
      Result.Problems.clear();
    if (!isLog())
      Cut.Message += ", or else needs a last line '...'";
    Result.Problems.push_back(Cut);
    Result.MF.reset();
  }
  if (Result.MF && !Document.Closed && !Document.Text.ends_with("\n") &&
      endsAbruptly(*Result.MF))
    Result.Note = {Document.Text.take_back(1),
                   "the file ends inside a line, so it may be cut short"};
  if (isLog() && Result.MF)
    settleCalleeSaved(Document, Result);
  return Result;
}

} // namespace mirfix
