// All that a run takes from outside: the registers at the entry, memory, and
// what calls give back. Both functions get the same answers, since each is
// filed under what was asked and not under who asked. What nobody has filed is
// a hash.

#pragma once

#include "meanings/RegisterFile.h"
#include "support/Hash.h"

#include "llvm/ADT/DenseMap.h"

namespace mirfix::values {

/// Up to eight bytes from outside.
struct Input {
  enum Kind : uint8_t { Entry, Memory, Result };

  Kind Is = Entry;
  uint32_t Epoch = 0; ///< How many calls came before.
  uint64_t Address = 0;
  ByteRange Bytes; ///< From that address.

  uint64_t name() const { return mix(mix(Is, Epoch), Address + Bytes[0]) >> 1; }
};

class World {
public:
  struct Reading {
    uint64_t Value = 0;
    uint8_t Unfiled = 0;      ///< A bit for each byte.
    uint32_t FirstStep = ~0U; ///< Of the run that filed it.
  };

  World(uint64_t Seed, bool CallsWrite) : CallsWrite(CallsWrite), Seed(Seed) {}

  Reading read(const Input &Asked) const {
    Reading Result;
    const Word *Own = nullptr, *Lasting = nullptr;
    for (unsigned At = 0; At != Asked.Bytes.Size; ++At) {
      uint64_t Address = Asked.Address + Asked.Bytes[At];
      if (!At || Address / 8 != (Asked.Address + Asked.Bytes[At - 1]) / 8) {
        Own = find(keyOf(Asked.Is, Asked.Epoch, Address));
        Lasting = HasLasting && Asked.Is == Input::Memory
                      ? find(keyOf(Asked.Is, Always, Address))
                      : nullptr;
      }
      const Word *From = Lasting && Lasting->has(Address) ? Lasting
                         : Own && Own->has(Address)       ? Own
                                                          : nullptr;
      uint64_t All =
          From ? From->Value : mix(Seed, keyOf(Asked.Is, Asked.Epoch, Address));
      Result.Value |= (All >> Address % 8 * 8 & 0xFF) << 8 * At;
      Result.Unfiled |= !From << At;
      Result.FirstStep =
          std::min(Result.FirstStep, From ? From->FirstStep : ~0U);
    }
    return Result;
  }

  /// Files the bytes that \p Which has a bit for.
  void write(const Input &Asked, uint64_t Value, uint32_t Step,
             uint8_t Which = 0xFF) {
    HasLasting |= Asked.Epoch == Always;
    Word *Into = nullptr;
    for (unsigned At = 0; At != Asked.Bytes.Size; ++At, Value >>= 8) {
      uint64_t Address = Asked.Address + Asked.Bytes[At];
      if (!At || Address / 8 != (Asked.Address + Asked.Bytes[At - 1]) / 8)
        Into = &Words[keyOf(Asked.Is, Asked.Epoch, Address)];
      if (!(Which >> At & 1))
        continue;
      unsigned Shift = Address % 8 * 8;
      Into->Value = (Into->Value & ~(0xFFULL << Shift)) | (Value & 0xFF)
                                                              << Shift;
      Into->Filed |= 1 << Address % 8;
      Into->FirstStep = std::min(Into->FirstStep, Step);
    }
  }

  /// The epoch of memory that no call changes.
  static constexpr uint32_t Always = ~0U;
  /// If not, each callee leaves memory as it is.
  bool CallsWrite;
  /// By the hash of a question: the answer to give instead of the natural one.
  llvm::DenseMap<uint64_t, uint32_t> Answers;

private:
  struct Word {
    uint64_t Value = 0;
    uint32_t FirstStep = ~0U;
    uint8_t Filed = 0;

    bool has(uint64_t Address) const { return Filed >> Address % 8 & 1; }
  };

  static uint64_t keyOf(Input::Kind Is, uint32_t Epoch, uint64_t Address) {
    return mix(uint64_t(Epoch) << 2 | Is, Address / 8) >> 1;
  }
  const Word *find(uint64_t Key) const {
    auto Found = Words.find(Key);
    return Found == Words.end() ? nullptr : &Found->second;
  }

  uint64_t Seed;
  bool HasLasting = false;
  llvm::DenseMap<uint64_t, Word> Words;
};

} // namespace mirfix::values
