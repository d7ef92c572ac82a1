// Registers as bytes, so that those which overlap share them.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"

#include <map>

namespace mirfix::values {

/// Where the bytes of a register are, the least significant first.
struct ByteRange {
  const uint32_t *Offsets = nullptr;
  uint32_t Base = 0;
  uint32_t Size = 0;

  static constexpr unsigned MaxSize = 4096;
  static ByteRange contiguous(uint32_t Base, uint32_t Size);

  uint32_t operator[](unsigned Byte) const { return Base + Offsets[Byte]; }
  ByteRange slice(unsigned From, unsigned Count) const {
    From = std::min(From, Size);
    return {Offsets + From, Base, std::min(Count, Size - From)};
  }
  bool contains(uint32_t Byte) const {
    return llvm::is_contained(ArrayRef(Offsets, Size), Byte - Base);
  }
  bool overlaps(const ByteRange &Other) const {
    return llvm::any_of(llvm::seq(Size), [&](unsigned At) {
      return Other.contains((*this)[At]);
    });
  }
};

/// It is worked out on demand, and gives the same bytes in any order of asking.
class RegisterFile {
public:
  explicit RegisterFile(const llvm::TargetRegisterInfo &TRI);

  /// Virtual registers go after these.
  uint32_t size() const { return Starts.back(); }

  unsigned bytesOf(const llvm::TargetRegisterClass &Class) const {
    return ClassBytes[Class.getID()];
  }
  ByteRange physical(const llvm::TargetRegisterInfo &TRI, MCRegister Reg);
  /// Of a register that the table names, or that was asked for before.
  ByteRange known(unsigned Reg) const {
    return {Layouts[Reg].data(), 0, uint32_t(Layouts[Reg].size())};
  }
  /// Where \p SubReg lies in a register of the class that starts at 0.
  ByteRange part(const llvm::TargetRegisterInfo &TRI,
                 const llvm::TargetRegisterClass &Class, unsigned SubReg);

private:
  using Layout = std::vector<uint32_t>;

  unsigned sizeOf(MCRegister Reg) const {
    return Starts[Reg.id() + 1] - Starts[Reg.id()];
  }
  bool placeByOffsets(const llvm::TargetRegisterInfo &TRI, MCRegister Reg,
                      Layout &Bytes);
  void placeInOrder(const llvm::TargetRegisterInfo &TRI, MCRegister Reg,
                    Layout &Bytes);

  /// Each register has room of its own for what no sub-register covers.
  std::vector<uint32_t> Starts;
  std::vector<uint32_t> ClassBytes;
  std::vector<Layout> Layouts;
  std::map<std::pair<unsigned, unsigned>, Layout> Parts;
};

} // namespace mirfix::values
