// What the JSON formats share.

#pragma once

#include "report/Report.h"

#include "llvm/Support/JSON.h"

namespace mirfix {

/// JSON must be UTF-8, and a name in a file need not be.
inline std::string validText(StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

/// Streams, since a tree of a large report would take much memory.
class JsonWriter : public llvm::json::OStream {
public:
  /// Writes a document of one object.
  explicit JsonWriter(raw_ostream &Stream)
      : OStream(Stream, 2), Stream(Stream) {
    objectBegin();
  }
  ~JsonWriter() {
    objectEnd();
    Stream << '\n';
  }

  void text(StringRef Key, StringRef Text) { attribute(Key, validText(Text)); }

  void texts(StringRef Key, ArrayRef<std::string> Texts) {
    attribute(Key, llvm::json::Array(llvm::map_range(Texts, validText)));
  }

  /// An object for each item, with what Write(*this, Item, More...) adds.
  void objects(StringRef Key, const auto &Items, auto Write,
               const auto &...More) {
    attributeArray(Key, [&] {
      for (const auto &Item : Items)
        object([&] { Write(*this, Item, More...); });
    });
  }

private:
  raw_ostream &Stream;
};

void writeBaselineEntry(JsonWriter &Out, const BaselineEntry &Entry,
                        bool WithEmptyKeys);

/// The members of a file's object that say what was not checked.
void writeFileStatus(JsonWriter &Out, const FileReport &File);

} // namespace mirfix
