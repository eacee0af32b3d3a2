#include "codelets/cpu/cpu.hpp"

#include <algorithm>

#include "codelets/cpu/words.hpp"
#include "codelets/fd2d/formula.hpp"
#include "codelets/registry/builtin.hpp"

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

template <class Stored, int Components, bool ComputesInHalves, int Lanes>
void advance_columns(const StaggeredUpdate<Stored>& op) {
  using Inner = Computed<ComputesInHalves, CellsInLanes<Stored, Lanes, false>>;
  using Outer = Computed<ComputesInHalves, CellsInLanes<Stored, Lanes, true>>;
  const int last = std::max(Lanes, (op.nz - 2) / Lanes * Lanes);
  for (int i = op.first; i < op.first + op.count; ++i) {
    const Column<Inner, Stored, Components> inner(op, i);
    for (int k = Lanes; k < last; k += Lanes) inner.advance(k);
    const Column<Outer, Stored, Components> outer(op, i);
    for (int k = 0; k < op.nz; k = std::max(k + Lanes, last)) outer.advance(k);
  }
}

struct Tuned {
  template <template <class, class> class Operation, class Stored, bool ComputesInHalves>
  static void run(const Operation<float, Stored>& op, const Launch& launch) {
    constexpr int components = Operation<float, Stored>::components;
    with_simd([&]<int Lanes>(LaneCount<Lanes>) {
      if constexpr (is_half<Stored> && Lanes == 4) {  // No instruction converts a pack.
        advance_by_cells<Cpu, Computed<ComputesInHalves, OneCell<float, Half>>, components>(op,
                                                                                            launch);
      } else {
        advance_columns<Stored, components, ComputesInHalves, Lanes>(op);
      }
    });
  }
};

const Registration registration([](Registry& registry) {
  add_tuned<Tuned, Fd2dVelocity>(registry, Device::cpu);
  add_tuned<Tuned, Fd2dStress>(registry, Device::cpu);
});

}  // namespace
}  // namespace starsem::codelets::fd2d
