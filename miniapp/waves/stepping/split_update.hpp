#pragma once

#include "miniapp/waves/stepping/unknown.hpp"

namespace starsem::waves {

/// The actions of an update that takes the tracked nodes and the plain ones apart.
template <class Real, class Own>
struct SplitUpdate {
  using Value = typename Own::Value;

  const Own& own;
  runtime::Codelet<typename Own::Update> of_tracked;
  runtime::Codelet<typename Own::PlainUpdate> of_plain;
  runtime::Codelet<codelets::Copy<Real>> copy;
  const runtime::Preparation* prepared;

  /// A plain node's acceleration needs its velocity from before the forces.
  void before_forces(Task& task, const Step& step) const {
    if (step.snapshot == nullptr) return;
    auto plain = own.plain_nodes(task, {.number = step.number, .has_forces = false});
    plain.saved_velocity = saved(task, step, own.saved_acceleration).slice(0, own.plain);
    task.run(of_plain, plain);
  }

  void operator()(Task& task, const Step& step) const {
    const std::size_t tracked = own.velocity.size();
    const auto save_tracked = [&](View<Value> from, View<Value> to) {
      if (to.empty() || tracked == 0) return;
      task.run(copy, {from.last(tracked).template as<const std::byte>(),
                      to.last(tracked).template as<std::byte>()});
    };
    const View<Value> value = saved(task, step, own.saved_value);
    const View<Value> velocity = saved(task, step, own.saved_velocity);

    if (own.saved_acceleration.empty()) save_tracked(task.modify(own.value), value);
    task.run(of_tracked, own.update(task, step.snapshot, own.plain), *prepared);
    save_tracked(task.modify(own.velocity), velocity);
    if (own.plain == 0) return;

    auto plain = own.plain_update(task, step);
    const bool is_begun = step.may_advance && own.early.any();
    if (is_begun) plain.tiles = task.read(own.early.left());
    if (!is_begun || !plain.tiles.empty()) task.run(of_plain, plain);
  }

  static View<Value> saved(Task& task, const Step& step, const Field<Value>& array) {
    return step.snapshot != nullptr ? task.write((*step.snapshot)[array]) : View<Value>{};
  }
};

}  // namespace starsem::waves
