#pragma once

#include "miniapp/waves/solid.hpp"

namespace starsem::waves {

/// A source within one of this rank's elements.
struct PointSource {
  mesh::Location location;
  Point force;
  Sym3<double> moment;
  std::vector<double> amplitudes;  ///< one per step
};

/// The problem's own sources on this rank.
std::vector<PointSource> point_sources(const Subdomain& subdomain, const TimeAxis& axis);

/// Point sources, as loads on the nodes of their elements.
template <class Real>
class Sources {
 public:
  Sources(const Solid<Real>& solid, const std::vector<PointSource>& sources);

  /// Within a task, adds Δt times the block's loads at this step to the impulse.
  void add(Task& task, std::size_t block, std::int64_t step, View<Impulse<Real>> impulse,
           Real dt) const;

 private:
  struct BlockLoads {
    std::size_t sources = 0;
    Array<LocalId> nodes, first_load;
    Array<codelets::Load<Real>> loads;
    Array<Real> amplitudes;  ///< step by step
  };

  BlockLoads load_block(const std::vector<const PointSource*>& sources) const;

  const Solid<Real>& solid_;
  std::vector<BlockLoads> blocks_;
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::waves
