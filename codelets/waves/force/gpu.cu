// The forces without a state.
#include <cstring>

#include "codelets/gpu/force.cuh"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/force/acoustic.hpp"
#include "codelets/waves/force/elastic.hpp"

namespace starsem::codelets::forces {
namespace {

/// Puts the metrics of straight elements after the slots, as curved ones have theirs.
template <class Real>
Prepared store_metrics(const ForceElastic<Real>& op) {
  Prepared prepared = prepare_force<ForceElastic<Real>, SlotOrder::as_listed>(op);
  if (!op.elements.curved.empty()) return prepared;
  const std::size_t bytes = op.elements.size() * metric_planes * sizeof(Pair<Real>) *
                            plane_size(op.elements.basis.points_per_element());
  prepared.data.resize(prepared.data.size() + bytes);
  const auto planes = view_of(prepared.data).last(bytes).template as<Pair<Real>>();
  for (std::size_t index = 0; index < op.moduli.size; ++index) {
    const ElementPoint point(op.elements, index);
    const Metric<Real> m = point.geometry();
    for (int plane = 0; plane < metric_planes; ++plane) {
      std::memcpy(&planes[point.in_run().index(plane, metric_planes)],
                  reinterpret_cast<const Real*>(&m) + 2 * plane, sizeof(Pair<Real>));
    }
  }
  return prepared;
}

template <class Real>
void with_stored_metrics(const ForceElastic<Real>& arguments, const Launch& launch) {
  ForceElastic<Real> op = arguments;
  const std::size_t items =
      op.elements.size() * metric_planes * plane_size(op.elements.basis.points_per_element());
  if (op.elements.curved.empty())
    op.elements.curved = launch.prepared.as<const Pair<Real>>().last(items);
  launch_force(op, launch);
}

const Registration registration([](Registry& registry) {
  add_forces<ForceAcoustic>(registry);
  add_forces<ForceElastic>(registry);
  const VariantInfo stored{
      .name = "stored", .device = Device::gpu, .deterministic = false, .takes_curved = true};
  registry.add(stored, with_stored_metrics<float>, store_metrics<float>);
  registry.add(stored, with_stored_metrics<double>, store_metrics<double>);
});

}  // namespace
}  // namespace starsem::codelets::forces
