// Indices that cannot be mixed up, and the containers that take them.

#pragma once

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMapInfo.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <compare>
#include <vector>

namespace mirfix {

template <typename Tag> class Index {
public:
  /// Names nothing.
  constexpr Index() = default;
  constexpr explicit Index(size_t Number) : Number(Number) {}

  bool isValid() const { return Number != None; }
  unsigned number() const {
    assert(isValid() && "this index names nothing");
    return Number;
  }

  Index operator+(unsigned Steps) const { return Index(number() + Steps); }
  Index operator-(unsigned Steps) const { return Index(number() - Steps); }
  Index &operator++() { return *this = *this + 1; }
  Index &operator--() { return *this = *this - 1; }
  auto operator<=>(const Index &) const = default;

private:
  friend struct llvm::DenseMapInfo<Index>;
  static constexpr unsigned None = ~0U - 2; // DenseMap has the last two.

  unsigned Number = None;
};

template <typename I> struct MakeIndex {
  I operator()(unsigned Number) const { return I(Number); }
};

/// From \p Begin up to, and without, \p End.
template <typename I> struct IndexRange {
  I Begin, End;

  auto begin() const { return at(Begin); }
  auto end() const { return at(End); }
  bool empty() const { return Begin == End; }
  unsigned size() const { return End.number() - Begin.number(); }
  I back() const { return End - 1; }
  bool contains(I Index) const { return Begin <= Index && Index < End; }

private:
  static auto at(I Index) {
    return llvm::map_iterator(llvm::seq(Index.number(), Index.number()).begin(),
                              MakeIndex<I>());
  }
};

template <typename I, typename T> struct IndexedVector : std::vector<T> {
  using std::vector<T>::vector;

  T &operator[](I Index) { return this->data()[checked(Index)]; }
  const T &operator[](I Index) const { return this->data()[checked(Index)]; }
  /// The index that the next element will have.
  I next() const { return I(this->size()); }
  IndexRange<I> indices() const { return {I(0), next()}; }

private:
  unsigned checked(I Index) const {
    assert(Index < next() && "index out of range");
    return Index.number();
  }
};

/// A dense set, which holds nothing beyond its size.
template <typename I> class IndexSet {
public:
  explicit IndexSet(size_t Size = 0, bool Full = false) : Bits(Size, Full) {}

  bool contains(I Index) const {
    return Index.number() < Bits.size() && Bits.test(Index.number());
  }
  void insert(I Index) { Bits.set(Index.number()); }
  void erase(I Index) { Bits.reset(Index.number()); }
  void erase(const IndexSet &Others) { Bits.reset(Others.Bits); }
  bool isSubsetOf(const IndexSet &Other) const {
    return !Bits.test(Other.Bits);
  }

  auto begin() const {
    return llvm::map_iterator(Bits.set_bits_begin(), MakeIndex<I>());
  }
  auto end() const {
    return llvm::map_iterator(Bits.set_bits_end(), MakeIndex<I>());
  }

private:
  llvm::BitVector Bits;
};

} // namespace mirfix

template <typename Tag> struct llvm::DenseMapInfo<mirfix::Index<Tag>> {
  using Index = mirfix::Index<Tag>;

  static Index getEmptyKey() { return Index(~0U); }
  static Index getTombstoneKey() { return Index(~0U - 1); }
  static unsigned getHashValue(Index Key) { return Key.Number * 37U; }
  static bool isEqual(Index A, Index B) { return A == B; }
};
