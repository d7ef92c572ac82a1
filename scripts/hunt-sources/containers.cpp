// libstdc++'s containers, for exceptions and landing pads.

#include <algorithm>
#include <deque>
#include <map>
#include <sstream>

// NOLINTBEGIN(bugprone-std-namespace-modification,llvm-use-ranges): a sample.
template class std::deque<std::string>;
template class std::map<std::string, long long>;
template class std::basic_stringbuf<char16_t>;
void order(std::deque<std::string> &D) { std::stable_sort(D.begin(), D.end()); }
// NOLINTEND(bugprone-std-namespace-modification,llvm-use-ranges)
