// What the checks share.
#pragma once

#include "mesh/box.hpp"
#include "miniapp/verify/checks.hpp"
#include "miniapp/waves/adjoint.hpp"

namespace starsem::verification {

using mesh::Point;
using waves::Problem;
using waves::Scheme;
using waves::Solid;
using waves::TimeAxis;

inline const waves::Medium rock = waves::Medium::from_speeds(2700, 6000, 3500);

/// Rock in deformed elements of a kilometre, from the origin up, with free faces.
Problem rock_box(const mesh::GridIndex& elements, const std::array<bool, 3>& periodic = {});

/// 3³ elements of a varying medium with absorbing faces but on top, a force, and two receivers.
/// The second is on a node: the centre of an element.
Problem small_problem(Scheme scheme = Scheme::newmark);
inline constexpr TimeAxis small_axis{0, 0.008, 150};

/// The engine for the parts of a check in FP64, which a variant chosen for FP32 may not serve.
runtime::Engine with_default_variants(runtime::Engine engine);

using Signal = std::vector<Point>;
using Quantity = Point codelets::Sample<double>::*;

/// One receiver's record, on all ranks.
template <class Real>
Signal signal_at(const Solid<Real>& solid, const waves::ForwardResult& result, const TimeAxis& axis,
                 std::size_t receiver,
                 Quantity quantity = &codelets::Sample<double>::displacement) {
  Signal signal;
  for (const auto& sample : share_seismogram(solid.subdomain(), result, receiver, axis.steps)) {
    signal.push_back(sample.*quantity);
  }
  return signal;
}

/// ‖got − expected‖ / ‖expected‖.
double relative_error(const Signal& got, const Signal& expected);

}  // namespace starsem::verification
