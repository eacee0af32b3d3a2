// The field of one step, in host memory.
#pragma once

#include "codelets/waves/points/sample.hpp"
#include "miniapp/waves/domain/domain.hpp"

namespace starsem::waves {

struct Frame {
  /// The reals of a matter's unknown at the movie's nodes, and of its first two derivatives in
  /// time. A solid's derivatives are empty unless the movie has channels of them.
  using Motion = std::array<mesh::RawVector<double>, 3>;

  std::int64_t step;
  codelets::Channels channels;
  std::vector<PerMatter<Motion>> blocks;
  /// Of a fluid that rotates: what ForceCurvedFluid keeps, for each group.
  std::vector<std::vector<double>> coriolis;
  double dt;

  /// The channels at some points of an element. `places` says where each of its points is among the
  /// movie's nodes. A solid's pressure takes the moduli of the reference frequency.
  std::vector<codelets::Sample<double>> samples(const Domain& domain, std::size_t block,
                                                std::size_t element,
                                                std::span<const LocalId> places,
                                                std::span<const int> points) const;
};

/// Whether the channels at a point depend on the other nodes of its element.
inline bool needs_whole_elements(Matter matter, codelets::Channels channels) {
  return matter == Matter::fluid ||
         (channels & (codelets::channels::strain | codelets::channels::pressure)) != 0;
}

/// Takes the frames of steps 0, `every`, 2 `every`, …, in order and on all ranks together.
struct Movie {
  std::int64_t every = 0;
  std::function<void(const Frame&)> take{};
  /// Puts those that it has taken where a checkpoint can rely on them.
  std::function<void()> secure{};
  codelets::Channels channels = codelets::channels::all;
  /// Those that it shows, of each block; by default all.
  std::vector<PerMatter<std::vector<LocalId>>> nodes{};
};

}  // namespace starsem::waves
