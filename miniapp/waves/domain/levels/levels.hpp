#pragma once

#include <deque>

#include "miniapp/waves/domain/levels/grading.hpp"
#include "miniapp/waves/domain/levels/springs.hpp"

namespace starsem::waves {

/// The elements that take sub-steps, with nodes and constants of their own. So a block's numbering,
/// its groups and its state are those of a run with one level.
template <class Real>
class Levels {
 public:
  /// The elements of a Part in one level and the finer ones, either the straight or the curved.
  struct Run {
    int level;
    std::vector<LocalId> elements;  ///< of the block
    runtime::Array<LocalId> node_of_point{};
    runtime::Array<Hexahedron<Real>> shape{};
    runtime::Array<Pair<Real>> metrics{};
    runtime::Array<Real> stiffness{};
    runtime::Preparation preparation{};
  };

  /// One matter in one block. A node's level is that of the finest element that touches it, in any
  /// block. The nodes come from level 1 to the finest, and then the shared ones of all levels.
  struct Part {
    mesh::NodeSubset numbers;
    std::vector<LocalId> nodes;  ///< as the matter numbers them
    std::vector<std::uint8_t> level_of_node;
    runtime::Array<LocalId> nodes_on_worker;
    runtime::Array<std::uint8_t> owns_shared;
    /// From level 1 on: the places among the shared nodes of those in it or a finer one.
    std::vector<runtime::Array<LocalId>> shared;
    std::vector<Run> runs;

    /// The first node that is not of a coarser level; or after the finest, the first shared one.
    std::size_t first_of(int level) const {
      return level > std::ssize(shared) ? numbers.first_shared()
                                        : numbers.first_of_group[level - 1];
    }
  };

  /// All ranks call it.
  Levels(const Domain& where, const Grading& how, OfElements<std::int16_t> of_elements);

  /// Takes the domain's model as it now is. No task may be using the levels.
  void set_model();

  Elements<Real> elements(Task& task, const Run& run) const {
    return {basis_, task.read(run.node_of_point), task.read(run.shape), task.read(run.metrics)};
  }
  /// impulse −= factor K value, over a run.
  void push(Task& task, Matter matter, const Run& run, View<const Real> value, View<Real> impulse,
            Real factor) const;

  const Domain& domain;
  const Grading grading;
  const OfElements<std::int16_t> level_of_element;
  std::vector<double> counts;  ///< of the whole mesh's elements in each level
  PerMatter<int> depth{};      ///< the finest level in the whole mesh
  PerMatter<std::vector<Part>> parts;
  PerMatter<std::vector<mesh::HaloPlan>> halo_plans;  ///< from level 1 on

 private:
  template <class Force>
  runtime::Codelet<Force> codelet_for(const Force& force) const;
  void count_elements();
  void number_nodes(Matter matter);
  void add_runs(Matter matter, std::size_t b);

  Basis<Real> basis_ = cast<Real>(domain.basis);
  /// For straight elements, and for curved ones.
  std::vector<
      std::tuple<runtime::Codelet<ForceElastic<Real>>, runtime::Codelet<ForceAcoustic<Real>>,
                 runtime::Codelet<ForceCurvedFluid<Real>>>>
      forces_;
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::waves
