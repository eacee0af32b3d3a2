#pragma once

#include "miniapp/waves/domain/body.hpp"

namespace starsem::waves {

/// A force or a moment within one of this rank's elements.
struct PointSource {
  mesh::Location location;
  Point force;
  Sym3<double> moment;
  std::vector<double> amplitudes;  ///< one per step
};

/// The problem's own sources on this rank.
std::vector<PointSource> point_sources(const Domain& domain, const TimeAxis& axis);

/// A source as the nodes of its element feel it. In a fluid a load is x alone.
struct NodalSource {
  std::size_t block;
  Matter matter;
  std::vector<LocalId> nodes;
  std::vector<Point> loads;
  std::vector<double> amplitudes;
};

std::vector<NodalSource> nodal_sources(const Domain& domain, std::vector<PointSource> sources,
                                       double dt);

/// Multiplies the sources by a power of two that makes the velocity of order one, and returns it.
/// Residuals are often so small that products of the unscaled field would underflow in FP32.
template <class Real>
double normalise(const Body<Real>& body, std::vector<NodalSource>& sources, double dt);

template <class Real>
class Sources {
 public:
  Sources(const Body<Real>& body, const std::vector<NodalSource>& sources);
  /// The problem's own.
  Sources(const Body<Real>& body, const TimeAxis& axis);

  /// Within a task, adds Δt times the loads at this step to a matter's impulse.
  void add(Task& task, std::size_t block, Matter matter, std::int64_t step, View<Real> impulse,
           Real dt) const;

 private:
  struct Loads {
    std::size_t sources = 0;
    Array<LocalId> nodes, first_load;
    Array<codelets::Load<Real>> loads;
    Array<Real> amplitudes;  ///< step by step
  };

  /// Makes the sources one at a time, because all their amplitudes in double may not fit.
  using Maker = std::function<NodalSource(std::size_t)>;
  /// Which of them are in each block.
  using Members = std::vector<PerMatter<std::vector<std::size_t>>>;

  void build(const Members& members, std::size_t steps, const Maker& make);
  static Loads group_by_node(const std::vector<std::size_t>& sources, std::size_t steps,
                             const Maker& make);

  const Body<Real>& body_;
  std::vector<PerMatter<Loads>> blocks_;
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::waves
