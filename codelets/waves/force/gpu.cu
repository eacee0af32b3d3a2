// The forces without a state.
#include <cstring>

#include "codelets/gpu/force_variants.cuh"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/force/acoustic.hpp"
#include "codelets/waves/force/elastic.hpp"

namespace starsem::codelets::forces {
namespace {

/// Puts the metrics of straight elements after the slots, as curved ones have theirs.
template <class Real>
Prepared store_metrics(const ForceElastic<Real>& op) {
  Prepared prepared = prepare_force<ForceElastic<Real>, UsualDegrees, SlotOrder::as_listed>(op);
  if (!op.elements.curved.empty()) return prepared;
  const std::size_t bytes = op.elements.size() * metric_planes * sizeof(Pair<Real>) *
                            plane_size(op.elements.basis.points_per_element());
  prepared.data.resize(gpu::blocks_for(prepared.data.size(), 64) * 64 + bytes);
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
  launch_force<ForceElastic<Real>, UsualDegrees>(op, launch);
}

template <class Real>
void add_variants(Registry& registry) {
  add_force<ForceAcoustic<Real>, UsualDegrees>(registry);
  add_force<ForceElastic<Real>, UsualDegrees>(registry);
  registry.add(
      {.name = "stored", .device = Device::gpu, .deterministic = false, .takes_curved = true},
      with_stored_metrics<Real>, store_metrics<Real>);
}

const Registration in_fp32(add_variants<float>);
const Registration in_fp64(add_variants<double>);

}  // namespace
}  // namespace starsem::codelets::forces
