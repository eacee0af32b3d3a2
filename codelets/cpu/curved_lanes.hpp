// The CPU force of degree 4 in curved elements, with one element in each SIMD lane.
#pragma once

#include "codelets/cpu/force_lanes.hpp"
#include "codelets/cpu/point_lanes.hpp"
#include "codelets/registry/builtin.hpp"

namespace starsem::codelets::degree4 {

/// prefetch(op, point in lanes) asks the cache for the next batch's material.
template <class Operation, class Prefetch>
void add_curved_batches(const Operation& arguments, const Prefetch& prefetch) {
  with_simd([&]<int Lanes>(LaneCount<Lanes>) {
    const Operation op = arguments;  // No store can alias a copy.
    for (std::size_t first = 0; first < op.elements.size(); first += Lanes) {
      const auto advances = PointInLanes<Lanes>::advances_from(first, op.elements.size());
      ForceBatch<Lanes, Operation> batch(op, first);
      for (int k = 0; k < n; ++k) {
        typename ForceBatch<Lanes, Operation>::Value direct[plane];  // first the field
        std::copy_n(&batch.eta[plane * k], plane, direct);
        batch.differentiate(k);
        batch.for_level(k, [&](int s, int point, const Vec3<float>& /*r*/, float weight) {
          const PointInLanes<Lanes> at{{first, point, points}, advances};
          at.prefetch_next(op.elements.curved, metric_planes);
          prefetch(op, at);
          const auto forcing =
              Law<Operation>::forcing(op, at, stored_metric(at, op.elements.curved),
                                      batch.derivatives(s, point), direct[s], weight);
          batch.put_flux(s, point, forcing.flux);
          direct[s] = forcing.direct;
        });
        batch.integrate(k);
        for (int s = 0; s < plane; ++s) batch.eta[plane * k + s] += direct[s];
      }
      batch.scatter();
    }
  });
}

inline VariantInfo curved_in_lanes() {
  return {"tuned", Device::cpu, degree, degree, /*deterministic=*/true, /*takes_curved=*/true};
}

}  // namespace starsem::codelets::degree4
