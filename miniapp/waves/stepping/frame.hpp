// The whole field of one step, in host memory.
#pragma once

#include "codelets/waves/points/receivers.hpp"
#include "miniapp/waves/domain/domain.hpp"

namespace starsem::waves {

struct Frame {
  /// The reals of a matter's unknown, and of its first two derivatives in time.
  using Motion = std::array<std::vector<double>, 3>;

  std::int64_t step;
  std::vector<PerMatter<Motion>> blocks;
  /// Of a fluid that rotates: what ForceCurvedFluid keeps, for each group.
  std::vector<std::vector<double>> coriolis;
  double dt;

  /// At the points of an element. A solid's pressure takes the moduli of the reference frequency.
  std::vector<codelets::Sample<double>> samples(const Domain& domain, std::size_t block,
                                                std::size_t element) const;
};

/// Says of which steps it wants frames, and takes them in order, on all ranks together.
struct Movie {
  std::function<bool(std::int64_t)> wants{};
  std::function<void(const Frame&)> take{};
  std::function<void()>
      secure{};  ///< puts those that it has taken where a checkpoint can rely on them
};

}  // namespace starsem::waves
