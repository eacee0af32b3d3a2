// A run of the adjoint field alone, in which the sources and the receivers change places.
#include <fmt/format.h>

#include <algorithm>

#include "mesh/blocks/locate.hpp"
#include "mesh/generators/globe.hpp"
#include "miniapp/waves/input/sections.hpp"
#include "miniapp/waves/input/traces.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

/// Forces at the receivers, which follow the files from their end to their start.
std::vector<waves::Source> backward_forces(const Path& folder, const Reading& input,
                                           const TimeAxis& axis) {
  std::vector<waves::Source> forces;
  waves::Samples latest;
  for (const SourceFile& file : find_adjoint_sources(folder, input.problem.receivers)) {
    const std::vector<double> values = values_of(file, axis, /*may_start_at_any_time=*/true);
    if (std::ranges::count(values, 0) == axis.steps) continue;
    if (file.component == waves::pressure_component)
      throw InputError(file.path.string() + ": the adjoint field alone takes no pressure");
    std::vector<TimedValue> series(axis.steps);
    for (std::int64_t n = 0; n < axis.steps; ++n) series[n] = {axis.at(n), values.rbegin()[n]};
    const waves::Receiver& receiver = input.problem.receivers[file.receiver];
    mesh::Point force{};
    force[file.component] = 1;
    latest = {series, latest};
    forces.push_back({receiver.position,
                      mesh::in_space(receiver.axes, force),
                      {},
                      {.type = waves::Wavelet::Type::file, .samples = latest},
                      file.path.string()});
  }
  if (forces.empty()) throw InputError(folder.string() + ": the adjoint sources are all zero");
  return forces;
}

void require_in_solids(const std::vector<waves::Source>& sources, const waves::Problem& problem) {
  std::vector<mesh::Point> points(sources.size());
  std::ranges::transform(sources, points.begin(), &waves::Source::position);
  const auto kinds = mesh::kinds_at(*problem.mesh, problem.classifier(), points);
  for (std::size_t s = 0; s < sources.size(); ++s) {
    if (const auto kind = kinds[s]; kind && waves::matter_of(*kind) == waves::Matter::solid)
      continue;
    throw InputError(
        fmt::format("{}: {} is {}, and the adjoint field alone needs its points in solids; move it",
                    problem.origin, sources[s].name, kinds[s] ? "in a fluid" : "outside the mesh"));
  }
}

/// For each source, a pair of points along each axis of its element, and just inside that. The
/// field is one polynomial there, so their differences give its gradient.
std::vector<waves::Receiver> probes_around(const std::vector<waves::Source>& sources,
                                           const mesh::Mesh& mesh) {
  constexpr double reach = 0.005;
  constexpr double inside = 1 - 10 * mesh::face_tolerance;
  std::vector<mesh::Point> points(sources.size());
  std::ranges::transform(sources, points.begin(), &waves::Source::position);
  std::vector<waves::Receiver> probes(probes_per_source * sources.size());
  mesh::for_each_near(mesh, points, [&](const mesh::Element& element, std::size_t s) {
    const std::optional<mesh::Point> centre = mesh::reference_coordinates(element, points[s]);
    if (!centre || !probes[probes_per_source * s].name.empty()) return;
    for (int face = 0; face < 6; ++face) {
      mesh::Point r = *centre + reach * mesh::face_centre(face);
      for (int axis = 0; axis < 3; ++axis) r[axis] = std::clamp(r[axis], -inside, inside);
      probes[probes_per_source * s + face] = {sources[s].name, element.position(r)};
    }
  });
  return probes;
}

}  // namespace

void read_adjoint_field(const Entry& entry, Reading& input) {
  const Section section(entry, {"sources"});
  waves::Problem& problem = input.problem;
  if (!input.time.dt || input.time.steps == 0) section.refuse("needs time.dt and time.steps");
  const TimeAxis axis{input.time.start, *input.time.dt, input.time.steps};
  input.probed_sources = std::exchange(
      problem.sources, backward_forces(input.path_at(section, "sources"), input, axis));
  require_in_solids(input.probed_sources, problem);
  require_in_solids(problem.sources, problem);
  problem.receivers.clear();
  for (const waves::Source& source : input.probed_sources) {
    problem.receivers.push_back(
        {fmt::format("NT.S{:06}", problem.receivers.size() + 1), source.position,
         input.radius > 0 ? mesh::compass_at(source.position) : mesh::axes_of_space});
  }
  std::ranges::move(probes_around(input.probed_sources, *problem.mesh),
                    std::back_inserter(problem.receivers));
}

}  // namespace starsem::io
