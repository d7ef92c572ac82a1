#include "llc/LlcOptions.h"

#include "llc/Shell.h"
#include "support/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/ARMTargetParser.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace mirfix {
namespace {

using Words = std::vector<std::string>;

constexpr std::pair<StringLiteral, std::string TargetSpec::*> StringOptions[] =
    {
        {"mtriple", &TargetSpec::Triple},
        {"march", &TargetSpec::Arch},
        {"mcpu", &TargetSpec::CPU},
        {"mattr", &TargetSpec::Features},
        {"relocation-model", &TargetSpec::RelocationModel},
        {"frame-pointer", &TargetSpec::FramePointer},
        {"target-abi", &TargetSpec::ABI},
};

std::string TargetSpec::*fieldOf(StringRef Name) {
  for (auto [Option, Field] : StringOptions)
    if (Name == Option)
      return Field;
  return nullptr;
}

void addFeatures(TargetSpec &Spec, StringRef Features) {
  Spec.Features += (Spec.Features.empty() ? "" : ",") + Features.str();
}

bool isLlc(StringRef Word) { return isTool("llc", Word); }

bool isClang(const Words &Command) {
  return any_of(Command,
                [](StringRef Word) {
                  return Word == "-cc1" || Word == "-target" ||
                         Word.starts_with("--target=");
                }) ||
         (!Command.empty() &&
          sys::path::filename(Command[0]).contains("clang"));
}

/// Whether the option leaves the code as it is. An input file must not make
/// mirfix print, or write a file.
bool onlyObserves(StringRef Name) {
  static constexpr StringLiteral Names[] = {
      "o",     "h",        "debug",          "debug-only",    "debug-pass",
      "stats", "filetype", "disable-verify", "compile-twice", "simplify-mir",
      "x"};
  static constexpr StringLiteral Starts[] = {
      "print", "verify-",      "view-", "dot-",    "time-",      "asm-",
      "show-", "pass-remarks", "help",  "version", "split-dwarf"};
  return is_contained(Names, Name) || Name.contains("-output") ||
         Name.contains("dump") || Name.contains("-dot") ||
         any_of(Starts,
                [&](StringRef Start) { return Name.starts_with(Start); });
}

/// On ARM, clang's driver takes the version and the mode from other options.
std::string armTriple(Triple TT, StringRef Arch, StringRef CPU, bool Thumb) {
  ARM::ArchKind Kind = ARM::parseArch(Arch);
  if (Kind == ARM::ArchKind::INVALID)
    Kind = ARM::parseCPUArch(CPU);
  if (Kind == ARM::ArchKind::INVALID)
    Kind = ARM::parseArch(TT.getArchName());
  if (Kind == ARM::ArchKind::INVALID && !Thumb)
    return TT.str();
  Thumb |= TT.isThumb() ||
           ARM::parseArchProfile(ARM::getArchName(Kind)) == ARM::ProfileKind::M;
  StringRef Version =
      Kind == ARM::ArchKind::INVALID ? "" : ARM::getSubArch(Kind);
  TT.setArchName(formatted("{}{}{}", Thumb ? "thumb" : "arm",
                           TT.isLittleEndian() ? "" : "eb", Version));
  return TT.str();
}

TargetSpec readClangTarget(const Words &Command, StringRef TripleOfIR) {
  TargetSpec Spec;
  StringRef Arch, Previous;
  bool Thumb = false;
  for (StringRef Word : Command) {
    StringRef Option = std::exchange(Previous, Word);
    if (Option == "-triple" || Option == "-target" ||
        Word.consume_front("--target="))
      Spec.Triple = Word;
    else if (Option == "-target-cpu" || Word.consume_front("-mcpu="))
      Spec.CPU = Word == "native" ? "" : Word.split('+').first;
    else if (Option == "-target-feature")
      addFeatures(Spec, Word);
    else if (Option == "-target-abi")
      Spec.ABI = Word;
    else if (Option == "-mrelocation-model")
      Spec.RelocationModel = Word;
    else if (Word == "-frwpi")
      Spec.RelocationModel = "rwpi";
    else if (Word.consume_front("-mframe-pointer="))
      Spec.FramePointer = Word;
    else if (Word.consume_front("-march="))
      Arch = Word.split('+').first;
    else if (Word == "-mthumb" || Word == "-marm")
      Thumb = Word == "-mthumb";
  }
  if (!TripleOfIR.empty())
    Spec.Triple = TripleOfIR;
  else if (Triple TT(Triple::normalize(Spec.Triple));
           (TT.isARM() || TT.isThumb()) && !is_contained(Command, "-cc1"))
    Spec.Triple = armTriple(TT, Arch, Spec.CPU, Thumb);
  return Spec;
}

/// Calls \p Take with each option as one word, and whether it is a known one.
void forEachOption(ArrayRef<std::string> Command,
                   function_ref<void(StringRef, bool)> Take) {
  registerCodeGenFlags();
  for (size_t Index = 0; Index != Command.size(); ++Index) {
    std::string Word = Command[Index];
    StringRef Name = optionName(Command[Index]);
    if (Word[0] != '-' || Name.empty())
      continue;
    const cl::Option *Known = cl::getRegisteredOptions().lookup(Name);
    StringRef Next =
        Index + 1 != Command.size() ? StringRef(Command[Index + 1]) : "";
    // What follows an option that only llc knows is taken for its value.
    bool NeedsValue = takesValue(Word) ||
                      (!Known && Name[0] != 'O' && !Next.starts_with("-"));
    if (NeedsValue && !StringRef(Word).contains('=') && !Next.empty())
      Word += "=" + Command[++Index];
    Take(Word, Known);
  }
}

TargetSpec targetOfWords(const Words &Command, StringRef TripleOfIR) {
  return isClang(Command) ? readClangTarget(Command, TripleOfIR)
                          : readLlcOptions(Command).Target;
}

} // namespace

bool isTool(StringRef Tool, StringRef Word) {
  StringRef Name = sys::path::filename(Word).ltrim('%');
  Name.consume_back(".exe");
  return Name.take_while(isAlpha) == Tool && !Name.contains('.') &&
         !Word.starts_with("-");
}

bool hasOption(ArrayRef<std::string> Words, ArrayRef<StringRef> Names) {
  return any_of(Words, [&](StringRef Word) {
    return Word.starts_with("-") && is_contained(Names, optionName(Word));
  });
}

void registerCodeGenFlags() { static codegen::RegisterCodeGenFlags Once; }

bool takesValue(StringRef Word) {
  registerCodeGenFlags();
  StringRef Name = optionName(Word);
  const cl::Option *Known = cl::getRegisteredOptions().lookup(Name);
  return Word.starts_with("-") && !Word.contains('=') &&
         (Name == "O" || Name == "o" || Name.ends_with("-output") ||
          Name.ends_with("-file") || fieldOf(Name) || loadsCode(Word) ||
          (Known && Known->getValueExpectedFlag() == cl::ValueRequired));
}

std::vector<std::string> TargetSpec::arguments() const {
  std::vector<std::string> Result;
  for (auto [Option, Field] : StringOptions)
    if (!(this->*Field).empty())
      Result.push_back(formatted("-{}={}", StringRef(Option), this->*Field));
  if (SubRegLiveness)
    Result.push_back(formatted("-enable-subreg-liveness={}", *SubRegLiveness));
  return Result;
}

TargetSpec overridden(TargetSpec Base, const TargetSpec &Over) {
  for (auto [Option, Field] : StringOptions)
    if (!(Over.*Field).empty())
      Base.*Field = Over.*Field;
  if (Over.SubRegLiveness)
    Base.SubRegLiveness = Over.SubRegLiveness;
  return Base;
}

LlcOptions readLlcOptions(ArrayRef<std::string> Words) {
  LlcOptions Result;
  forEachOption(Words, [&](StringRef Word, bool IsKnown) {
    auto [Name, Value] = Word.ltrim('-').split('=');
    StringRef Level = Name.starts_with("O") ? Word.ltrim("-O=") : "";
    if (Name == "verify-machineinstrs")
      Result.Verifies = Value != "0" && !Value.equals_insensitive("false");
    else if (onlyObserves(Name))
      return;
    else if (Name == "run-pass")
      for (StringRef Pass : split(Value, ','))
        Result.Passes.push_back(Pass.str());
    else if (Name == "stop-before" || Name == "stop-after")
      Result.Stop = Word;
    else if (Level.size() == 1 && StringRef("0123").contains(Level))
      Result.OptLevel = Level[0];
    else if (Word.contains('%') || loadsCode(Word) ||
             !(IsKnown || fieldOf(Name)))
      Result.LeftOut.push_back(Word.str());
    else if (Name == "enable-subreg-liveness")
      Result.Target.SubRegLiveness =
          Value != "0" && !Value.equals_insensitive("false");
    else if (Name == "mattr")
      addFeatures(Result.Target, Value);
    else if (auto Field = fieldOf(Name))
      Result.Target.*Field = Value;
    else
      Result.Others.push_back(Word.str());
  });
  return Result;
}

std::vector<std::string> LlcOptions::arguments() const {
  Words Result;
  if (OptLevel)
    Result.push_back(formatted("-O{}", OptLevel));
  for (const Words &Each : {Target.arguments(), LeftOut, Others})
    append_range(Result, Each);
  return Result;
}

LlcOptions LlcOptions::withoutStart() const {
  LlcOptions Result = *this;
  erase_if(Result.Others, choosesStart);
  return Result;
}

std::string LlcOptions::lastPasses() const {
  return Passes.empty() ? Stop : "-run-pass=" + join(Passes, ",");
}

std::vector<LlcRun> runsOf(StringRef RunLine, StringRef TripleOfIR) {
  std::vector<LlcRun> Runs;
  for (const ShellCommand &Each : splitCommands(RunLine))
    if (TargetSpec Target = targetOfWords(Each.Words, TripleOfIR);
        Target.namesTarget() || any_of(Each.Words, isLlc))
      Runs.push_back({std::move(Target), Each.IsNegated});
  return Runs;
}

TargetSpec targetOfCommand(StringRef Command, StringRef TripleOfIR) {
  TargetSpec Spec;
  for (const ShellCommand &Each : splitCommands(Command))
    if (!Spec.namesTarget())
      Spec = overridden(Spec, targetOfWords(Each.Words, TripleOfIR));
  return Spec;
}

Words llcWordsOfClang(const Words &Command) {
  // An option of -cc1, and llc's name for it and for the word that follows it.
  static constexpr std::pair<StringLiteral, StringLiteral> Renamed[] = {
      {"-ffunction-sections", "-function-sections"},
      {"-femulated-tls", "-emulated-tls"},
      {"-ffp-contract=fast", "-fp-contract=fast"},
      {"-mfloat-abi", "-float-abi="},
      {"-load", "-load="}};
  // Each function has its features, and some of clang's are unknown to llc.
  TargetSpec Target = readClangTarget(Command, "");
  Target.Features.clear();
  Words Result = Target.arguments();
  char Level = '0';
  StringRef Previous;
  for (StringRef Word : Command) {
    StringRef Option = std::exchange(Previous, Word);
    for (auto [ForClang, ForLlc] : Renamed)
      if (ForClang == (ForLlc.ends_with("=") ? Option : Word))
        Result.push_back((ForLlc + (ForClang == Word ? "" : Word)).str());
    if (Option == "-mllvm" || Word.starts_with("-exception-model="))
      Result.push_back(Word.str());
    else if (Word.consume_front("-O"))
      Level = Word == "g"                           ? '1'
              : Word == "fast"                      ? '3'
              : is_contained({"0", "1", "3"}, Word) ? Word[0]
                                                    : '2';
  }
  Result.push_back(formatted("-O{}", Level));
  return Result;
}

LlcOptions firstLlcCommand(ArrayRef<std::string> Commands) {
  for (const std::string &Line : Commands)
    for (const ShellCommand &Each : splitCommands(Line))
      if (isLlc(Each.Words[0]))
        return readLlcOptions(Each.Words);
  return {};
}

} // namespace mirfix
