// Seismic Unix files as SPECFEM3D keeps them: one for each component, with a trace for each
// station.
#pragma once

#include <optional>
#include <vector>

#include "mesh/geometry/element.hpp"
#include "miniapp/io/files/files.hpp"
#include "miniapp/io/traces/time_axis.hpp"

namespace starsem::io {

inline constexpr std::int64_t max_su_samples = 65535;

/// What the traces of a file have in common.
struct SuGather {
  TimeAxis axis;
  mesh::Point source;
  double spacing;  ///< along x, from the first station to the second

  /// Of one trace with its header.
  std::size_t trace_bytes() const;
  std::string trace(std::size_t station, const mesh::Point& position,
                    std::span<const double> values) const;
};

/// The dx, dy, dz or p of a name such as 0_dx_SU.adj, whose number is that of a rank of
/// SPECFEM3D's.
std::optional<std::string> su_component_of(const Path& path);

/// The trace of each station. A single file has them in order, and several number them in their
/// headers. Throws InputError if they do not fit so many stations.
std::vector<std::vector<double>> read_su_traces(const std::vector<Path>& files,
                                                std::size_t stations);

}  // namespace starsem::io
