#include "Fuzz.h"

#include "ir/IRExcerpt.h"
#include "syntax/HeaderExcerpt.h"

void mirfix::test::fuzzProjection(StringRef Input) {
  projectIR(Input);
  requireInside(tripleOf(Input), Input);
  sliceIR(Input, {"@f"}, "@g");

  for (const FunctionDocument &Document : scanDocuments(Input).Functions) {
    HeaderExcerpt Keys;
    for (const HeaderEntry &Entry : scanMirFunction(Document.Text).Header)
      Keys.add(Entry);
    requireInside(Keys.lineOf(Keys.text().end()), Input);
  }
}
