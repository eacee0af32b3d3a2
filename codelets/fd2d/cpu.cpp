#include "codelets/common/cpu.hpp"

#include "codelets/common/pair_lanes.hpp"
#include "codelets/fd2d/variants.hpp"

namespace starsem::codelets::fd2d {
namespace {

/// A cell in each SIMD lane. Loads do not wrap round.
template <class Stored, int Lanes>
struct CellsInLanes {
  using Value = Pack<Lanes>;
  using Wide = Value;
  using Memory = Words<Stored, Lanes>;

  STARSEM_INLINE static Value number(double x) { return static_cast<float>(x) - Value{}; }
  STARSEM_INLINE static Value round(const Value& x) { return Memory::widen(Memory::narrow(x)); }
  STARSEM_INLINE static Value load(const Stored* line, int /*nz*/, int k, int shift) {
    typename Memory::Type words;
    std::memcpy(&words, line + k + shift, sizeof words);
    return Memory::widen(words);
  }
  STARSEM_INLINE static void store(Stored* line, int k, const Value& value) {
    const typename Memory::Type words = Memory::narrow(value);
    std::memcpy(static_cast<void*>(line + k), &words, sizeof words);
  }
};

/// A column at a time: whole packs between its ends, and single cells for the rest.
struct Tuned {
  template <template <class, class> class Operation, class Stored, bool ComputesInHalves>
  static void run(const Operation<float, Stored>& op, const Launch& /*launch*/) {
    constexpr int components = Operation<float, Stored>::components;
    with_simd([&]<int Lanes>(LaneCount<Lanes>) {
      using Many = CellsInLanes<Stored, Lanes>;
      using One = OneCell<float, Stored>;
      const int nz = op.nz;
      const int end = 2 + (nz - 4) / Lanes * Lanes;
      for (int i = op.first; i < op.first + op.count; ++i) {
        const Column<std::conditional_t<ComputesInHalves, InHalves<Many>, Many>, Stored, components>
            packs(op, i);
        const Column<std::conditional_t<ComputesInHalves, InHalves<One>, One>, Stored, components>
            cells(op, i);
        for (int k = 2; k < end; k += Lanes) packs.advance(k);
        for (int k = end; k < nz + 2; ++k) cells.advance(k < nz ? k : k - nz);
      }
    });
  }
};

const Registration registration(add_variants<Cpu, Tuned>);

}  // namespace
}  // namespace starsem::codelets::fd2d
