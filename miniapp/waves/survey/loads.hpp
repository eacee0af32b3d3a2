// Forces on nodes, each of which follows a column of a table.
#pragma once

#include "codelets/waves/points/sources.hpp"
#include "miniapp/waves/stepping/wavefield.hpp"

namespace starsem::waves {

template <class Real>
using NodalLoads = std::vector<std::pair<LocalId, codelets::Load<Real>>>;

/// The row of step n has `width` values, from n·`stride` on.
template <class Real>
struct AmplitudeTable {
  const Field<Real>& values;
  std::size_t stride, width;
  std::int64_t silent_from;  ///< a step
};

/// The term that adds Δt times the loads of each step to the impulse of one Unknown.
template <class Real, class Own>
void add_loads(Wavefield<Real>& field, const Own& own, NodalLoads<Real> on_node,
               const AmplitudeTable<Real>& table) {
  std::ranges::stable_sort(on_node, {}, [](const auto& load) { return load.first; });

  auto& loads = field.fields.template declare<codelets::Load<Real>>(
      "loads", Role::constant, field.domain.list(own.block, on_node.size()));
  const View<codelets::Load<Real>> in_order = loads.fill();
  std::vector<LocalId> distinct;
  std::vector<LocalId> firsts;
  for (std::size_t l = 0; l < on_node.size(); ++l) {
    in_order[l] = on_node[l].second;
    if (l > 0 && on_node[l].first == distinct.back()) continue;
    distinct.push_back(on_node[l].first);
    firsts.push_back(static_cast<LocalId>(l));
  }
  firsts.push_back(static_cast<LocalId>(on_node.size()));
  const auto place = field.domain.engine.place_of(own.block);
  const auto& nodes = field.fields.declare("loaded_nodes", place, distinct);
  const auto& first_load = field.fields.declare("first_load", place, firsts);
  const auto add = field.domain.template codelet<codelets::AddSources<Real>>();
  field.add_at(
      distinct, stage::load, Own::matter, own.block, [&, add, table](Task& task, const Step& step) {
        if (step.number >= table.silent_from) return;
        task.run(add, {.nodes = task.read(nodes),
                       .first_load = task.read(first_load),
                       .loads = task.read(loads),
                       .amplitudes =
                           task.read(table.values).slice(step.number * table.stride, table.width),
                       .layout = Own::layout,
                       .impulse = own.impulse_reals(task),
                       .dt = own.field.dt});
      });
}

}  // namespace starsem::waves
