#include "Fuzz.h"

#include "text/HeaderExcerpt.h"
#include "text/IRProjection.h"
#include "text/IRSlice.h"

void mirfix::test::fuzz(StringRef Input) {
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
