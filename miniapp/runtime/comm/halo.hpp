#pragma once

#include "mesh/blocks/halo_plan.hpp"
#include "miniapp/runtime/machine/engine.hpp"

namespace starsem::runtime {

/// Sums one field over the copies of its shared nodes. In each round, every block that has shared
/// nodes publishes its own shares; then comes exchange(); then each of those blocks assembles.
/// `shared` is the block's shared nodes: `stride` reals each, of which the first `components`
/// count. The plans of mesh/blocks/exchange_plans.hpp make the same round copy ghosts, or take a
/// total.
template <class Real>
class Halo {
 public:
  Halo(const Engine& engine, const mesh::HaloPlan& plan, const Codelet<Assemble<Real>>& codelet,
       int components, int stride);

  void publish(Task& task, std::size_t block, View<const Real> shared);
  /// Submits the messages to and from other ranks.
  void exchange();
  void assemble(Task& task, std::size_t block, View<Real> shared);

  /// A whole round on values in host memory, which has one list of shared nodes per block.
  void sum_on_host(std::vector<std::vector<Real>>& shared);

 private:
  struct Tables {
    std::vector<int> boxes;
    Array<LocalId> first_term;
    Array<Term> terms;
    Preparation preparation;
  };

  struct Message {
    int rank;
    Tables tables;
    Array<Real> values;
  };

  Tables tables_of(const mesh::Gather& gather) const;
  void add(Task& task, const Tables& tables, const std::vector<View<const Real>>& parts,
           int part_stride, View<Real> sums, int sum_stride) const;
  void add_boxes(Task& task, const Tables& tables, View<Real> sums, int sum_stride) const;

  const Engine& engine_;
  Codelet<Assemble<Real>> codelet_;
  int components_, stride_;
  std::int64_t channel_;
  std::vector<Array<Real>> boxes_;  ///< the outboxes, then the inboxes
  Tables copy_;
  std::vector<Tables> outboxes_, sums_;
  std::vector<Message> messages_;
  WaitForTasks wait_;
};

}  // namespace starsem::runtime
