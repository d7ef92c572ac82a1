#include "llc/Targets.h"

#include "mirfix/targets/Blackfin.h"
#include "support/Compat.h"
#include "support/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/InitializePasses.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/PassInfo.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetLoweringObjectFile.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace mirfix {

/// Targets that LLVM's Triple does not know. A triple names one by its first
/// word.
constexpr std::pair<StringLiteral, void (*)()> BuiltInTargets[] = {
    {"bfin", registerBlackfinTarget},
};

/// The target options that setLLVMOptions was given. LLVM only stores them.
static TargetSpec &givenToLLVM() {
  static TargetSpec Given;
  return Given;
}

/// Initialises back ends until the one for \p Wanted is among them.
static void initializeBackEnd(const Target &Wanted) {
  StringRef Name = Wanted.getBackendName();
  using BackEnd = std::tuple<StringLiteral, void (*)(), void (*)()>;
  static constexpr BackEnd BackEnds[] = {
#define LLVM_TARGET(Name)                                                      \
  {#Name, LLVMInitialize##Name##Target, LLVMInitialize##Name##TargetMC},
#include "llvm/Config/Targets.def"
  };
  for (bool AnyName : {false, true})
    for (auto [BackEndName, InitializeTarget, InitializeMC] : BackEnds)
      if (!Wanted.hasTargetMachine() && (AnyName || BackEndName == Name)) {
        InitializeTarget();
        InitializeMC();
      }
}

static Expected<const Target *> findTarget(const TargetSpec &Spec, Triple &TT) {
  if (!Spec.namesTarget())
    return failure("no target: pass --mtriple, or name one in a RUN line or in "
                   "the embedded IR");
  InitializeAllTargetInfos();
  std::string Arch = Spec.Arch;
  for (auto [Name, Register] : BuiltInTargets) {
    if (Name != (Arch.empty() ? StringRef(Spec.Triple).split('-').first : Arch))
      continue;
    Register();
    TT = Triple(Arch = Name);
  }
  std::string Ignored;
  const Target *Found = TargetRegistry::lookupTarget(Arch, TT, Ignored);
  if (!Found)
    return failure("unknown target '{}'; give a triple that 'llc -mtriple' "
                   "takes, or 'bfin'",
                   Arch.empty() ? Spec.Triple : Arch);
  initializeBackEnd(*Found);
  return Found;
}

/// Some back ends crash on a name that they do not know.
static Error checkCPU(const MCSubtargetInfo &Known, StringRef CPU) {
  if (CPU.empty() || CPU == "generic" || Known.isCPUStringValid(CPU))
    return Error::success();
  return failure("'{}' is no cpu of the target {}; 'llc -mcpu=help' lists them",
                 CPU, Known.getTargetTriple().str());
}

static bool hasFeature(const MCSubtargetInfo &Known, StringRef Feature) {
  Feature = Feature.ltrim("+-");
  return any_of(Known.getAllProcessorFeatures(),
                [&](const SubtargetFeatureKV &Each) {
                  return Feature.equals_insensitive(Each.Key);
                });
}

static std::string cpuOf(const TargetSpec &Spec) {
  return Spec.CPU == "native" ? sys::getHostCPUName().str() : Spec.CPU;
}

/// As llc makes them: with a sign on each, and after the host's for "native".
static std::string featuresOf(const TargetSpec &Spec) {
  SubtargetFeatures Result;
  if (Spec.CPU == "native") {
    static const StringMap<bool> Host = sys::getHostCPUFeatures();
    for (const auto &[Feature, IsOn] : Host)
      Result.AddFeature(Feature, IsOn);
  }
  for (StringRef Each : split(Spec.Features, ','))
    Result.AddFeature(Each);
  return Result.getString();
}

TargetSpec chooseTarget(const TargetSpec &Flags, ArrayRef<std::string> RunLines,
                        StringRef TripleOfIR) {
  TargetSpec Given = overridden(givenToLLVM(), Flags);
  // As in llc, features add up.
  if (const std::string &More = givenToLLVM().Features;
      !StringRef(Given.Features).ends_with(More))
    Given.Features += "," + More;
  TargetSpec Spec;
  if (!Given.namesTarget())
    for (const std::string &Line : RunLines)
      if (TargetSpec Named = targetOfCommand(Line, TripleOfIR);
          !Spec.namesTarget() && (Named.namesTarget() || &Line == &RunLines[0]))
        Spec = Named;
  Spec = overridden(Spec, Given);
  if (Spec.Triple.empty())
    Spec.Triple = TripleOfIR;
  return Spec;
}

Expected<std::unique_ptr<TargetMachine>>
createTargetMachine(const TargetSpec &Spec, char OptLevel) {
  registerCodeGenFlags();
  Triple TT(Spec.Triple.empty() ? "" : Triple::normalize(Spec.Triple));
  Expected<const Target *> Found = findTarget(Spec, TT);
  if (!Found)
    return Found.takeError();
  auto Model = StringSwitch<std::optional<Reloc::Model>>(Spec.RelocationModel)
                   .Case("static", Reloc::Static)
                   .Case("pic", Reloc::PIC_)
                   .Case("dynamic-no-pic", Reloc::DynamicNoPIC)
                   .Case("ropi", Reloc::ROPI)
                   .Case("rwpi", Reloc::RWPI)
                   .Case("ropi-rwpi", Reloc::ROPI_RWPI)
                   .Default(std::nullopt);
  if (Spec.RelocationModel.empty())
    Model = codegen::getExplicitRelocModel();
  else if (!Model)
    return failure("unknown relocation model '{}'", Spec.RelocationModel);

  if (!Spec.CPU.empty() || !Spec.Features.empty()) {
    std::unique_ptr<MCSubtargetInfo> Known(
        (*Found)->createMCSubtargetInfo(compat::mcTriple(TT), "", ""));
    if (Error Unknown = checkCPU(*Known, cpuOf(Spec)))
      return Unknown;
    for (StringRef Feature : split(Spec.Features, ','))
      if (!Feature.empty() && !hasFeature(*Known, Feature))
        return failure("'{}' is no feature of the target {}; 'llc -mattr=help' "
                       "lists them",
                       Feature, TT.str());
  }

  TargetOptions Options = codegen::InitTargetOptionsFromCodeGenFlags(TT);
  if (!Spec.ABI.empty())
    Options.MCOptions.ABIName = Spec.ABI;
  std::unique_ptr<TargetMachine> TM((*Found)->createTargetMachine(
      compat::triple(TT), cpuOf(Spec), featuresOf(Spec), Options, Model,
      codegen::getExplicitCodeModel(), *CodeGenOpt::parseLevel(OptLevel)));
  if (!TM)
    return failure("LLVM has no code generator for '{}'", TT.str());
  return TM;
}

Error applyTarget(const TargetSpec &Spec, const TargetMachine &TM,
                  Function &F) {
  if (!Spec.FramePointer.empty() && !F.hasFnAttribute("frame-pointer"))
    F.addFnAttr("frame-pointer", Spec.FramePointer);
  codegen::setFunctionAttributes(cpuOf(Spec), featuresOf(Spec), F);
  return checkCPU(*TM.getMCSubtargetInfo(),
                  F.getFnAttribute("target-cpu").getValueAsString());
}

Error setLLVMOptions(std::vector<std::string> Options,
                     const TargetSpec &Target) {
  if (Target.SubRegLiveness)
    Options.push_back(
        formatted("-enable-subreg-liveness={}", *Target.SubRegLiveness));
  if (Options.empty())
    return Error::success();
  registerCodeGenFlags();
  std::vector<const char *> Arguments{"LLVM"};
  for (const std::string &Option : Options) {
    StringRef Name = optionName(Option);
    if (Name == "filetype" || Name == "version" || Name == "h" ||
        Name.starts_with("help"))
      return failure("the option '{}' has no effect in mirfix; leave it out",
                     Option);
    // This one is llc's own.
    if (Name != "mtriple" || !StringRef(Option).contains('='))
      Arguments.push_back(Option.c_str());
  }
  givenToLLVM() = overridden(givenToLLVM(), readLlcOptions(Options).Target);
  std::string Complaint;
  raw_string_ostream Stream(Complaint);
  if (cl::ParseCommandLineOptions(Arguments.size(), Arguments.data(), "",
                                  &Stream))
    return Error::success();
  return failure("LLVM does not take the options '{}'. {}", join(Options, " "),
                 StringRef(Complaint).split("  Try:").first.trim());
}

void registerPasses() {
  PassRegistry &Registry = *PassRegistry::getPassRegistry();
  initializeCore(Registry);
  initializeCodeGen(Registry);
  initializeScalarOpts(Registry);
  initializeTransformUtils(Registry);
  initializeVectorization(Registry);
  initializeScavengerTestPass(Registry);
}

/// As llc's -run-pass does.
static Error addNamedPass(legacy::PassManager &Passes, TargetPassConfig &Config,
                          StringRef Name) {
  if (Name == "none")
    return Error::success();
  const PassInfo *Info = Pass::lookupPassInfo(Name);
  if (!Info || !Info->getNormalCtor())
    return failure("LLVM {} has no pass '{}'", LLVM_VERSION_MAJOR, Name);
  Config.addMachinePrePasses();
  Passes.add(Info->createPass());
  Config.addMachinePostPasses("After " + Info->getPassName().str());
  return Error::success();
}

Expected<MachineModuleInfo *> addCodeGen(legacy::PassManager &Passes,
                                         TargetMachine &TM, CodeGenStage Last,
                                         ArrayRef<std::string> Named) {
  registerPasses();
  compat::addLibraryInfo(Passes, TM);
  auto *Machine = new MachineModuleInfoWrapperPass(&compat::codeGen(TM));
  TargetPassConfig *Config = compat::codeGen(TM).createPassConfig(Passes);
  Config->setDisableVerify(true);
  Passes.add(Config);
  Passes.add(Machine);
  for (const std::string &Name : Named)
    if (Error Unknown = addNamedPass(Passes, *Config, Name))
      return Unknown;
  if (Named.empty() && Config->addISelPasses())
    return failure("the target has no instruction selector");
  if (Named.empty() && Last != CodeGenStage::Selection)
    Config->addMachinePasses();
  Config->setInitialized();
  TM.getObjFileLowering()->Initialize(Machine->getMMI().getContext(), TM);
  return &Machine->getMMI();
}

} // namespace mirfix
