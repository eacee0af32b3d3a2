#pragma once

#include "miniapp/waves/codelets.hpp"
#include "miniapp/waves/subdomain.hpp"

namespace starsem::waves {

/// Consecutive elements of a block, which one task works on.
template <class Real>
struct ElementRun {
  Array<LocalId> node_of_point;
  Array<Hexahedron<Real>> shape;
  Array<Moduli<Real>> moduli;
  runtime::Preparation for_force;

  bool empty() const { return shape.size() == 0; }
};

template <class Real>
struct SolidBlock {
  runtime::Place place{};
  ElementRun<Real> rim, core;
  std::vector<Real> mass;           ///< assembled, at every node
  std::vector<Sym3<Real>> damping;  ///< C, assembled, at the absorbing and shared nodes
  Array<std::uint8_t> owns_shared;  ///< 1 where no lower block has the node

  std::size_t nodes() const { return mass.size(); }
  std::size_t shared_nodes() const { return owns_shared.size(); }
  codelets::Ownership ownership(Task& task) const {
    return {nodes() - shared_nodes(), task.read(owns_shared)};
  }
};

/// The discrete solid on this rank: M ü + C u̇ + K u = f, with everything that no step changes.
template <class Real>
class Solid {
 public:
  Solid(const runtime::Engine& engine, Problem problem);

  const runtime::Engine& engine() const { return subdomain_.engine; }
  const Subdomain& subdomain() const { return subdomain_; }
  const Codelets<Real>& codelets() const { return codelets_; }
  const std::vector<SolidBlock<Real>>& blocks() const { return blocks_; }

  Elements<Real> elements(Task& task, const ElementRun<Real>& run) const {
    return {basis_, task.read(run.node_of_point), task.read(run.shape)};
  }

  /// Submits a task that copies one array to another, or clears it if `from` is null.
  template <class T>
  void submit_copy(std::size_t block, const std::type_identity_t<Array<T>>* from,
                   Array<T>& to) const {
    if (to.size() == 0) return;
    engine().graph().submit("copy", blocks_[block].place, [this, from, &to](Task& task) {
      const View<const T> source = from != nullptr ? task.read(*from) : View<const T>{};
      task.run(codelets_.copy,
               {source.template as<const Real>(), task.write(to).template as<Real>()});
    });
  }

 private:
  void discretise(std::size_t b);
  ElementRun<Real> make_run(std::size_t b, std::size_t first, std::size_t count,
                            std::vector<double>& mass) const;
  void assemble_shared_nodes();

  Codelets<Real> codelets_;
  Subdomain subdomain_;
  Basis<Real> basis_;
  std::vector<SolidBlock<Real>> blocks_;
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::waves
