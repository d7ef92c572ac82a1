// What terminals, test runners and -print-changed=diff add to a log's lines.

#include "log/Log.h"
#include "source/Lines.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {
namespace {

/// Where the byte is that has \p Index once the colours are gone.
size_t offsetAmidColours(StringRef Line, size_t Index) {
  StringRef Rest = skipEscapes(Line);
  while (Index--)
    Rest = skipEscapes(Rest.substr(1));
  return Line.size() - Rest.size();
}

/// What stands before each line. Its width may vary, so it is known by the
/// shape of a sample: the marks that close its parts, as in "[9/345]" or
/// "12:", and the number of words after the last of them.
class Margin {
public:
  Margin() = default;
  explicit Margin(StringRef Sample) {
    StringRef Text = Sample.trim(), Tail = Text;
    if (!Text.empty() && llvm::isPrint(Text[0]) && !llvm::isAlnum(Text[0]))
      Opener = Text[0];
    for (size_t At = Text.size(); At-- && !Closers;) {
      if (!StringRef("])>|:").contains(Text[At]) ||
          (At + 1 != Text.size() && !isBlank(Text[At + 1])))
        continue;
      Closer = Text[At];
      Closers = Text.take_front(At + 1).count(Closer);
      Tail = Text.substr(At + 1);
    }
    for (; !Tail.empty(); Tail = skipWord(Tail))
      ++Words;
    // Nothing but its width tells where such a margin ends.
    if (Words && !isBlank(Sample.back()))
      Width = Sample.size();
  }

  /// Returns the whole line if it lacks the margin.
  StringRef skip(StringRef Line) const {
    StringRef Rest = skipBlanks(Line);
    if (Opener && !Rest.starts_with(Opener))
      return Line;
    if (Width)
      return Line.substr(Width);
    for (size_t Count = Closers; Count; --Count) {
      size_t At = Rest.find(Closer);
      if (At == StringRef::npos)
        return Line;
      Rest = Rest.substr(At + 1);
    }
    for (size_t Count = Words; Count; --Count)
      Rest = skipWord(Rest);
    return Rest;
  }

private:
  static StringRef skipWord(StringRef Text) {
    return skipBlanks(Text).drop_until(isBlank);
  }

  char Opener = 0, Closer = 0;
  size_t Closers = 0, Words = 0, Width = 0;
};

/// Takes the lines of a log in order, and finds LLVM's own part of each.
class LineCutter {
public:
  StringRef llvmPart(StringRef Line) {
    if (Line.contains('#')) {
      if (size_t At = Line.find(DumpStart); At != StringRef::npos)
        return enter(Dump, Line, At);
      if (size_t At = Line.find(DumpEnd); At != StringRef::npos)
        return enter(Other, Line, At);
      if (size_t At = Line.find(VerifierBannerStart);
          At != StringRef::npos && Within != Dump)
        return enter(Other, Line, At);
    }
    if (Line.contains('*')) {
      if (size_t At = Line.find(ComplaintStart); At != StringRef::npos)
        return enter(Complaint, Line, At);
      if (size_t At = Line.find(BannerStart); At != StringRef::npos) {
        StringRef Lead = Line.take_front(At);
        bool IsComment = Lead.ends_with("# ") || Lead.ends_with("; ");
        return enter(Other, Line, IsComment ? At - 2 : At);
      }
    }
    if (Within == Other) {
      size_t At = Line.find("target triple");
      return At == StringRef::npos ? Line : Line.substr(At);
    }
    Line = skipBlanks(Current.skip(Line));
    if (Within == Complaint) {
      Within = Line.starts_with("- ") ? Complaint : Other;
      return Line;
    }
    // No line of a dump starts with a sign, so that is the mark of a diff.
    return Line.starts_with("-") ? Line.take_back(0)
                                 : Line.substr(Line.starts_with("+"));
  }

private:
  enum Part { Dump, Complaint, Other };

  StringRef enter(Part Next, StringRef Line, size_t At) {
    StringRef Lead = Line.take_front(At);
    bool IsDeleted = Next == Dump && Lead.consume_back("-");
    if (!IsDeleted)
      Lead.consume_back("+");
    Within = Next;
    Current = Margin(Lead);
    return Line.substr(IsDeleted ? Line.size() : At);
  }

  Part Within = Other;
  Margin Current;
};

} // namespace

std::optional<std::string> plainLog(StringRef Log) {
  std::optional<std::string> Plain;
  LineCutter Cutter;
  std::string Storage;
  for (StringRef Rest = withoutBOM(Log); !Rest.empty();) {
    StringRef Line = takeLine(Rest);
    StringRef Shown = withoutColours(Line, Storage);
    StringRef Kept = skipBlanks(Cutter.llvmPart(Shown));
    if (Kept.size() == skipBlanks(Line).size())
      continue;
    if (!Plain)
      Plain = Log.str();
    char *Begin = Plain->data() + (Line.begin() - Log.begin());
    std::fill_n(Begin, Line.size(), ' ');
    llvm::copy(Kept,
               Begin + offsetAmidColours(Line, Shown.size() - Kept.size()));
  }
  return Plain;
}

} // namespace mirfix
