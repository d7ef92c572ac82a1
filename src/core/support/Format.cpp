#include "support/Format.h"

namespace mirfix {

std::string formatArguments(fmt::string_view Format,
                            fmt::format_args Arguments) {
  return fmt::vformat(Format, Arguments);
}

} // namespace mirfix
