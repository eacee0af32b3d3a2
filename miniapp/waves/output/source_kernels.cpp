// By reciprocity, a source of force f, moment M and wavelet S adds f·U + M:E to the misfit, where U
// and E are the sums of Δt S(T − t) times the adjoint field's displacement and strain at its place.
#include "miniapp/waves/output/source_kernels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace starsem::io {
namespace {

/// U, and then E.
constexpr std::size_t sums_per_point = 9;

/// At all the receivers, probes included.
std::vector<double> weighted_sums(const Case& input, const waves::Survey& survey,
                                  const TimeAxis& axis,
                                  const std::vector<waves::Seismogram>& seismograms) {
  const std::size_t sources = input.probed_sources.size();
  std::vector<double> all(sums_per_point * survey.shot.receivers.size());
  for (std::size_t r = 0; r < seismograms.size(); ++r) {
    const std::size_t index = survey.receivers[r].index;
    const std::size_t s = index < sources ? index : (index - sources) / probes_per_source;
    const std::vector<double> wavelet = amplitudes_of(input.probed_sources[s].wavelet, axis);
    for (std::int64_t n = 0; n < axis.steps; ++n) {
      const waves::Seismogram::Sample sample = seismograms[r][n];
      const double weight = axis.dt * wavelet.rbegin()[n];
      double* sums = &all[sums_per_point * index];
      for (int c = 0; c < 3; ++c) sums[c] += weight * sample.displacement[c];
      for (int c = 0; c < 6; ++c) sums[3 + c] += weight * sample.strain[c];
    }
  }
  return survey.domain.engine.world().sum(all);
}

/// From three differences, along directions that need not be square.
mesh::Point gradient_at(const Case& input, std::size_t s, std::span<const double> all) {
  const waves::Source& source = input.probed_sources[s];
  const auto misfit_at = [&](std::size_t probe) {
    const double* u = &all[sums_per_point * probe];
    return dot(source.force, mesh::Point{u[0], u[1], u[2]}) +
           dot(source.moment, Sym3<double>{u[3], u[4], u[5], u[6], u[7], u[8]});
  };
  std::array<mesh::Point, 3> spans{};
  std::array<double, 3> rises{};
  for (std::size_t a = 0; a < 3; ++a) {
    const std::size_t low = input.probed_sources.size() + probes_per_source * s + 2 * a;
    spans[a] = input.problem.receivers[low + 1].position - input.problem.receivers[low].position;
    rises[a] = misfit_at(low + 1) - misfit_at(low);
  }
  mesh::Point sum{};
  for (std::size_t a = 0; a < 3; ++a)
    sum += rises[a] * cross(spans[(a + 1) % 3], spans[(a + 2) % 3]);
  return (1 / dot(spans[0], cross(spans[1], spans[2]))) * sum;
}

}  // namespace

void write_source_kernels(const OutputFolder& folder, const Case& input,
                          const waves::Survey& survey, const TimeAxis& axis,
                          const std::vector<waves::Seismogram>& seismograms) {
  const std::vector<double> all = weighted_sums(input, survey, axis, seismograms);
  survey.domain.engine.world().on_root([&] {
    std::string text = "# source fx fy fz mxx myy mzz myz mxz mxy x y z\n";
    for (std::size_t s = 0; s < input.probed_sources.size(); ++s) {
      const auto sums = std::span(all).subspan(sums_per_point * s, sums_per_point);
      std::vector<double> row(sums.begin(), sums.end());
      // Each of these stands twice in the tensor.
      for (std::size_t shear = 6; shear < 9; ++shear) row[shear] *= 2;
      const auto [east, north, up] = input.problem.receivers[s].axes;
      const mesh::Point gradient = gradient_at(input, s, all);
      row.insert(row.end(), {dot(gradient, east), dot(gradient, north), dot(gradient, up)});
      text += fmt::format("{} {:.8e}\n", s + 1, fmt::join(row, " "));
    }
    write_text(folder.source_kernels(), text);
  });
}

}  // namespace starsem::io
