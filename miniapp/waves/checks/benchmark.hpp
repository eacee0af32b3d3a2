// The work that `starsem bench` times, and how its result is checked.
#pragma once

#include "mesh/generators/listed_box.hpp"
#include "miniapp/waves/adjoint/adjoint.hpp"
#include "miniapp/waves/input/case.hpp"
#include "miniapp/waves/run/memory.hpp"

namespace starsem::waves {

inline const std::vector<std::string_view> benchmark_names{"elastic", "attenuation", "acoustic",
                                                           "adjoint", "globe",       "lts"};

struct BenchmarkChanges {
  std::vector<std::string> overrides{};  ///< each is the argument of a `--set`
  bool is_rough = true;  ///< a box's elements are deformed, and its medium differs at every point
  std::optional<mesh::ListingStyle> listing{};  ///< of a rough box that is taken as a read mesh
};

io::Case benchmark_case(std::string_view name, const mesh::GridIndex& grid, int steps,
                        const BenchmarkChanges& changes);

/// In a box, their sources lie along a line. The last is the case's own.
std::vector<io::NamedShot> benchmark_shots(const io::Case& input, int count);

/// An initial field that is nowhere zero.
Initial benchmark_field();

/// Drives every component of every receiver.
Misfit benchmark_misfit();

/// What the force and the update of Newmark's scheme must move, with each array read or written
/// once. Node numbers do not count, because elements can share them. All ranks call it.
template <class Real>
double bytes_per_step(const Wavefield<Real>& field);

/// A fingerprint covers this many steps.
inline constexpr std::int64_t fingerprint_steps = 4;

/// Norms of the whole field, or of the kernels, after the first steps of a benchmark; and last,
/// the norm of how far the receivers have moved in those steps. All ranks call it.
template <class Real>
std::vector<double> fingerprint(Experiment<Real> experiment, RunKind kind);

/// The last entry of a fingerprint. All ranks call it.
double early_norm(const runtime::World& world, const std::vector<Seismogram>& seismograms);

}  // namespace starsem::waves
