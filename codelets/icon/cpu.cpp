#include "codelets/cpu/cpu.hpp"

#include "codelets/icon/formula.hpp"

namespace starsem::codelets::icon {
namespace {

/// Four levels in each SIMD register.
struct Tuned {
  template <class Operation>
  static void run(const Operation op, const Launch& /*launch*/) {
    const unsigned words = op.levels / 4;
    for (std::size_t item = 0; item < items_of(op); ++item) {
      for (unsigned w = 0; w < words; ++w) compute<Levels>(op, item, w, words);
    }
  }
};

const Registration registration(add_variants<Cpu, Tuned>);

}  // namespace
}  // namespace starsem::codelets::icon
