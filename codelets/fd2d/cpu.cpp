#include "codelets/common/cpu.hpp"

#include <algorithm>

#include "codelets/common/pair_lanes.hpp"
#include "codelets/fd2d/variants.hpp"

namespace starsem::codelets::fd2d {
namespace {

/// Copies bytes from a line that wraps round.
[[gnu::noinline]] void copy_wrapped(const void* line, int length, int first, int count, void* to) {
  for (int done = 0, at = first < 0 ? first + length : first; done < count;) {
    if (at >= length) at -= length;
    const int part = std::min(count - done, length - at);
    std::memcpy(static_cast<char*>(to) + done, static_cast<const char*>(line) + at, part);
    done += part;
    at += part;
  }
}

/// A cell in each SIMD lane. Only those `AtEnd` of a column may reach beyond it.
template <class Stored, int Lanes, bool AtEnd>
struct CellsInLanes {
  using Value = Pack<Lanes>;
  using Wide = Value;
  using Memory = Words<Stored, Lanes>;
  static constexpr int size = sizeof(Stored);

  STARSEM_INLINE static Value number(double x) { return static_cast<float>(x) - Value{}; }
  STARSEM_INLINE static Value round(const Value& x) { return Memory::widen(Memory::narrow(x)); }

  STARSEM_INLINE static Value load(const Stored* line, int nz, int k, int shift) {
    typename Memory::Type words;
    if constexpr (AtEnd) {
      copy_wrapped(line, nz * size, (k + shift) * size, sizeof words, &words);
    } else {
      std::memcpy(&words, line + k + shift, sizeof words);
    }
    return Memory::widen(words);
  }

  STARSEM_INLINE static void store(Stored* line, int nz, int k, const Value& value) {
    const typename Memory::Type words = Memory::narrow(value);
    std::memcpy(static_cast<void*>(line + k), &words,
                (AtEnd ? std::min(Lanes, nz - k) : Lanes) * size);
  }
};

/// A column at a time.
struct Tuned {
  template <template <class, class> class Operation, class Stored, bool ComputesInHalves>
  static void run(const Operation<float, Stored>& op, const Launch& /*launch*/) {
    with_simd([&]<int Lanes>(LaneCount<Lanes>) {
      const auto advance = [&]<class Cells>(Cells, int i, int first, int end) {
        const Column<std::conditional_t<ComputesInHalves, InHalves<Cells>, Cells>, Stored,
                     Operation<float, Stored>::components>
            column(op, i);
        for (int k = first; k < end; k += Lanes) column.advance(k);
      };
      const int last = std::max(Lanes, (op.nz - 2) / Lanes * Lanes);
      for (int i = op.first; i < op.first + op.count; ++i) {
        advance(CellsInLanes<Stored, Lanes, false>{}, i, Lanes, last);
        for (int k = 0; k < op.nz; k = std::max(k + Lanes, last))
          advance(CellsInLanes<Stored, Lanes, true>{}, i, k, k + 1);
      }
    });
  }
};

const Registration registration(add_variants<Cpu, Tuned>);

}  // namespace
}  // namespace starsem::codelets::fd2d
