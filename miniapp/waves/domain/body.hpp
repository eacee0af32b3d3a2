#pragma once

#include "miniapp/waves/domain/element_run.hpp"

namespace starsem::waves {

/// What the faces at a node add up to. A fluid's `area` is c times that of its interface with a
/// solid, and a solid's is that under an ocean.
template <class Real>
struct SurfaceSums {
  Sym3<Real> damping;  ///< C; in a fluid, xx alone
  Vec3<Real> area;     ///< Σ W_s n
  Real ocean_mass;
};

/// One matter of one block. All is assembled.
template <class Real>
struct NodalConstants {
  std::vector<Real> mass;                   ///< infinite where a node is held fixed
  std::vector<SurfaceSums<Real>> surfaces;  ///< of the nodes that are always tracked
  std::size_t damped = 0;                   ///< the last nodes, which may absorb
  Array<std::uint8_t> owns_shared;          ///< 1 where no lower block has the node

  std::size_t nodes() const { return mass.size(); }
  std::size_t shared_nodes() const { return owns_shared.size(); }
  std::size_t first_tracked() const { return nodes() - surfaces.size(); }
  const SurfaceSums<Real>& surface(std::size_t node) const {
    return surfaces[node - first_tracked()];
  }
};

template <class Real>
struct BodyBlock : PerMatter<NodalConstants<Real>> {
  runtime::Place place{};
  std::vector<ElementRun<Real>> runs;
  Array<codelets::Contact<Real>> contacts;
};

/// The discrete solids and fluids on this rank, with everything that no step changes:
///   M ü + C u̇ + K u = f − χ̈ n W_s,   M_f χ̈ + C_f χ̇ + K_f χ = f_χ + u·n W_s.
template <class Real>
class Body {
 public:
  Body(const runtime::Engine& engine, Problem problem);

  const runtime::Engine& engine() const { return domain_.engine; }
  const Domain& domain() const { return domain_; }
  const Problem& problem() const { return domain_.problem; }
  const Codelets<Real>& codelets() const { return codelets_; }
  const std::vector<BodyBlock<Real>>& blocks() const { return blocks_; }
  bool stores_halves() const { return engine().storage == Storage::fp16; }

  /// Within a task, copies one array to another, or clears it if `from` is null.
  template <class T>
  void copy(Task& task, const std::type_identity_t<Array<T>>* from, Array<T>& to) const {
    if (to.empty()) return;
    const View<const T> source = from != nullptr ? task.read(*from) : View<const T>{};
    task.run(codelets_.copy,
             {source.template as<const Real>(), task.write(to).template as<Real>()});
  }

  /// Makes an array of zeros in the memory of a block's worker.
  template <class T>
  void submit_zeros(std::size_t block, Array<T>& array, std::size_t size) const {
    array = Array<T>(size);
    if (size == 0) return;
    engine().graph().submit("copy", blocks_[block].place,
                            [this, &array](Task& task) { copy(task, nullptr, array); });
  }

 private:
  void discretise(std::size_t b);
  void assemble_shared_nodes(Matter matter);
  void find_contacts(std::size_t b);

  Domain domain_;
  Codelets<Real> codelets_;
  std::vector<BodyBlock<Real>> blocks_;
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::waves
