#include "source/InputKind.h"

#include "source/Scalars.h"
#include "support/Format.h"

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/Path.h"

namespace mirfix {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view Bytes;
  const char *Form;
  const char *Advice;
  size_t Offset = 0;
};

constexpr const char *SaveAsUTF8 = "it must be saved as UTF-8";
constexpr const char *SaveAsText = "save its code as plain text";

constexpr Signature Signatures[] = {
    {"\x1F\x8B", "compressed with gzip", "unpack it with 'gzip -dc'"},
    {"\x28\xB5\x2F\xFD", "compressed with zstd", "unpack it with 'zstd -dc'"},
    {"\xFD\x37zXZ", "compressed with xz", "unpack it with 'xz -dc'"},
    {"\x5D\0\0"sv, "compressed with lzma", "unpack it with 'xz -dc'"},
    {"1AY&SY", "compressed with bzip2", "unpack it with 'bzip2 -dc'", 4},
    {"\x04\x22\x4D\x18", "compressed with lz4", "unpack it with 'lz4 -dc'"},
    {"PK\x03\x04", "a zip archive", "unpack it with 'unzip'"},
    {"7z\xBC\xAF", "a 7z archive", "unpack it with '7z x'"},
    {"Rar!\x1A", "a RAR archive", "unpack it with 'unrar x'"},
    {"ustar\0"sv, "a tar archive", "unpack it with 'tar xf'", 257},
    {"ustar  \0"sv, "a tar archive", "unpack it with 'tar xf'", 257},
    {"\xFF\xFE\0\0"sv, "UTF-32", SaveAsUTF8},
    {"\0\0\xFE\xFF"sv, "UTF-32", SaveAsUTF8},
    {"\xFF\xFE", "UTF-16", SaveAsUTF8},
    {"\xFE\xFF", "UTF-16", SaveAsUTF8},
    {"%PDF-", "a PDF document", SaveAsText},
    {"{\\rtf", "an RTF document", SaveAsText},
    {"<!DOCTYPE html", "an HTML page", "download the raw file"},
    {"<!doctype html", "an HTML page", "download the raw file"},
    {"<html", "an HTML page", "download the raw file"},
    {"version https://git-lfs", "a Git LFS pointer", "run 'git lfs pull'"},
};

/// Without a BOM, it shows in the zeros that pad each ASCII character.
bool isWide(StringRef Text, size_t Width) {
  constexpr size_t Sample = 4;
  auto IsPadded = [&](size_t Place) {
    for (size_t Index = 0; Index != Sample * Width; ++Index)
      if ((Text[Index] != 0) != (Index % Width == Place))
        return false;
    return true;
  };
  return Text.size() >= Sample * Width && (IsPadded(0) || IsPadded(Width - 1));
}

TextProblem inForm(StringRef Form, StringRef Advice, StringRef Where = {}) {
  return {Where, formatted("this file is {}, which mirfix does not read; {}",
                           Form, Advice)};
}

/// No line of MIR or IR starts like these.
std::optional<TextProblem> wrappedText(StringRef Text) {
  constexpr size_t Sample = 1 << 16;
  for (StringRef Rest = Text.take_front(Sample); !Rest.empty();) {
    StringRef Line = takeLine(Rest), Content = skipBlanks(Line);
    if (Line.starts_with("@@ -") && Line.contains(" +"))
      return inForm("a unified diff", "apply it, and give the result", Line);
    if (Content.starts_with("```") || Content.rtrim() == "~~~" ||
        Line.starts_with("~~~"))
      return inForm("Markdown", "keep only what is inside the code fence",
                    Content);
  }
  return std::nullopt;
}

bool isLog(StringRef Text) {
  bool SawText = false, SawDump = false;
  std::string Storage;
  for (StringRef Rest = Text; !Rest.empty() && !(SawText && SawDump);) {
    StringRef Line = withoutColours(takeLine(Rest), Storage);
    if (Line.starts_with(DumpStart))
      return true;
    // With a margin, it may be a CHECK line among the comments of a test.
    if ((Line.starts_with("name:") || Line.starts_with("--- |")) && !SawText)
      return false;
    SawDump |= !Line.starts_with(";") && Line.contains('#') &&
               Line.contains(DumpStart);
    SawText |= !Line.trim().empty() && Line[0] != '#' && Line.rtrim() != "---";
  }
  return SawDump;
}

/// A line of a compiler's message, near the end of a text that is no log.
std::optional<TextProblem> pastedMessage(StringRef Text) {
  constexpr size_t Sample = 1 << 16;
  constexpr StringRef Marks[] = {ComplaintStart,         FatalErrorStart,
                                 BackEndErrorStart,      "Assertion `",
                                 "UNREACHABLE executed", "Stack dump:"};
  StringRef Rest = Text.take_back(Sample);
  if (Text.size() > Sample)
    takeLine(Rest);
  while (!Rest.empty()) {
    StringRef Line = takeLine(Rest);
    // IR and MIR may have such words in a comment or a string.
    StringRef Code = Line.substr(0, Line.find_first_of(";#\""));
    if (llvm::any_of(Marks,
                     [&](StringRef Mark) { return Code.contains(Mark); }))
      return TextProblem{
          Line.trim(),
          "this is a compiler's message without machine code; paste the "
          "function too, from '# Machine code for function' to its end, which "
          "the verifier prints above its complaints, and -print-after-all "
          "before a crash; or give 'mirfix blame' the IR or the command"};
  }
  return std::nullopt;
}

bool startsAsYAML(StringRef Text) {
  while (!Text.empty())
    if (StringRef Line = takeLine(Text); !isYAMLFiller(Line))
      return isMarker(Line, "---") || isMarker(Line, "...") ||
             !keyOf(skipBlanks(Line)).empty() ||
             skipBlanks(Line).starts_with("|");
  return false;
}

std::optional<TextProblem> unsupportedForm(StringRef Text) {
  for (const Signature &Each : Signatures)
    if (Text.ltrim("\r\n").substr(Each.Offset).starts_with(Each.Bytes))
      return inForm(Each.Form, Each.Advice);
  if (isWide(Text, 2) || isWide(Text, 4))
    return inForm(isWide(Text, 2) ? "UTF-16" : "UTF-32", SaveAsUTF8);
  if (!Text.contains('\n') && Text.contains('\r') && !Text.contains('\0'))
    return TextProblem{
        Text.take_front(0),
        "the lines end in a bare CR; save the file with LF or CRLF"};
  std::optional<TextProblem> Wrapped = wrappedText(Text);
  // A log's dumps are found amid any text, unless all of it is a diff.
  bool IsAllDiff =
      Text.starts_with("diff ") ||
      (Text.starts_with("--- ") && Text.split('\n').second.starts_with("+++ "));
  return Wrapped && (IsAllDiff || !isLog(Text)) ? Wrapped : std::nullopt;
}

} // namespace

Classification classifyInput(StringRef Text) {
  if (llvm::identify_magic(Text) == llvm::file_magic::bitcode)
    return {InputKind::Bitcode};
  Text = withoutBOM(Text);
  if (std::optional<TextProblem> Form = unsupportedForm(Text))
    return {InputKind::Unsupported, Form};
  if (Text.ltrim().empty())
    return {InputKind::Empty, {{Text.take_front(0), "the file is empty"}}};
  if (isLog(Text))
    return {InputKind::Log};
  if (!Text.contains("\nbody:"))
    if (std::optional<TextProblem> Message = pastedMessage(Text))
      return {InputKind::Unsupported, Message};
  return {startsAsYAML(Text) ? InputKind::MIR : InputKind::IR};
}

bool isSourceFile(StringRef Path) {
  return llvm::is_contained({".c", ".cc", ".cpp", ".cxx"},
                            llvm::sys::path::extension(Path));
}

constexpr char Escape = '\x1b';

StringRef skipEscapes(StringRef Text) {
  while (Text.consume_front({&Escape, 1})) {
    if (Text.consume_front("]")) { // A link or a title, up to BEL or "ESC \".
      Text = Text.drop_until([](char C) { return C == '\a' || C == Escape; });
      Text.consume_front("\a");
      continue;
    }
    char FirstFinal = Text.consume_front("[") ? '@' : '0';
    Text = Text.drop_while([&](char C) { return C < FirstFinal; }).substr(1);
  }
  return Text;
}

StringRef withoutColours(StringRef Line, std::string &Storage) {
  if (!Line.contains(Escape))
    return Line;
  Storage.clear();
  while (!(Line = skipEscapes(Line)).empty()) {
    StringRef Text = Line.substr(0, Line.find(Escape));
    Storage += Text;
    Line = Line.substr(Text.size());
  }
  return Storage;
}

} // namespace mirfix
