// Ambient noise, which stands in place of the sources.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "mesh/generators/globe.hpp"
#include "mesh/geometry/quality.hpp"
#include "miniapp/waves/input/survey/points.hpp"

namespace starsem::io {
namespace {

constexpr std::size_t max_patches = 10'000;

waves::Wavelet read_autocorrelation(const Entry& entry, Reading& input) {
  SeriesFiles files;
  const waves::Wavelet wavelet = read_wavelet(entry, input.folder, files);
  const double reach = std::abs(waves::onset(wavelet));
  const std::vector<double> values = waves::sample(wavelet, {-reach, reach / 500, 1001});
  const double peak = values[500];
  const auto mirrors = [&](double a, double b) { return std::abs(a - b) < 1e-3 * peak; };
  if (!std::equal(values.begin(), values.end(), values.rbegin(), mirrors))
    entry.refuse("must be positive at t = 0 and even about it; use a ricker without a delay");
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / 1001;
  if (mean > 1e-2 * peak && !input.problem.damps() && input.problem.faces_of("rigid").empty()) {
    input.warnings.push_back(entry.place() +
                             ": its mean is not 0, so this free body will drift, and swamp the "
                             "correlations. Use a ricker.");
  }
  return wavelet;
}

/// At the reference: of 1 N along a component, or a vector.
mesh::Point read_force(const Entry& component) {
  if (!component.is_text()) return mesh::length(point_of(component)) * direction_of(component);
  mesh::Point force{};
  force[read_component(component, /*is_of_data=*/false)] = 1;
  return force;
}

double read_strength(const Entry& entry) { return entry.number() == 0 ? 0 : entry.positive(); }

/// About the least distance between the nodes of the noise's faces, near some points.
double spacing_near(const std::vector<Spot>& spots, const waves::Problem& problem) {
  std::vector<mesh::Point> points(spots.size());
  std::ranges::transform(spots, points.begin(), &Spot::position);
  std::optional<double> least;
  for (const mesh::GlobalId id : problem.mesh->elements_in_line_with(points)) {
    const mesh::Element element = problem.mesh->element(id);
    if (std::ranges::none_of(element.boundary,
                             [&](int face) { return problem.noise.boundaries.contains(face); }))
      continue;
    least = std::min(least.value_or(HUGE_VAL), mesh::quality_of(element).longest_edge);
  }
  return least.value_or(0) / problem.degree;
}

/// A constant, and Gaussian patches.
std::function<double(const mesh::Point&)> read_strengths(const Section& noise, Reading& input) {
  const std::vector<Entry> entries = noise.get("patch", toml::array{}).list();
  if (entries.size() > max_patches)
    noise["patch"].refuse(fmt::format("the limit is {}", max_patches));
  PointList centres(input);
  std::vector<std::pair<double, double>> patches;
  for (const Entry& entry : entries) {
    const Section patch(entry, centres.keys_with({"radius", "strength"}));
    centres.add(patch);
    patches.emplace_back(patch["radius"].positive(), read_strength(patch.get("strength", 1.0)));
  }
  const std::vector<Spot> spots = centres.resolve();
  const double spacing = spots.empty() ? 0 : spacing_near(spots, input.problem);
  for (std::size_t p = 0; p < spots.size(); ++p) {
    if (patches[p].first >= spacing / 2) continue;
    entries[p].refuse(fmt::format(
        "its radius, which is in m, is too small for nodes {:.3g} m apart; widen it to {:.3g} m or "
        "more, or refine the mesh",
        spacing, 0.501 * spacing));
  }
  return [base = read_strength(noise.get("strength", patches.empty() ? 1.0 : 0.0)), patches,
          spots](const mesh::Point& x) {
    double sum = base;
    for (std::size_t p = 0; p < spots.size(); ++p) {
      const auto [radius, strength] = patches[p];
      sum += strength * std::exp(-std::pow(mesh::length(x - spots[p].position) / radius, 2));
    }
    return sum;
  };
}

}  // namespace

void read_noise(const Entry& entry, Reading& input) {
  const Section section(entry, {"reference", "component", "autocorrelation", "direction", "faces",
                                "strength", "patch"});
  waves::Problem& problem = input.problem;
  const auto reference =
      std::ranges::find(problem.receivers, section["reference"].text(), &waves::Receiver::name);
  if (reference == problem.receivers.end())
    section["reference"].refuse("the case has no receiver " + section["reference"].text());
  problem.sources = {{reference->position,
                      mesh::in_space(reference->axes, read_force(section.get("component", "Z"))),
                      {},
                      read_autocorrelation(section["autocorrelation"], input),
                      "the noise"}};

  const Words names(input.boundary_names.begin(), input.boundary_names.end());
  const Entry faces = section.get("faces", toml::array{input.radius > 0 ? "surface" : "zmax"});
  for (const Entry& face : faces.list()) problem.noise.boundaries.insert(face.choice(names));
  if (problem.noise.boundaries.empty()) faces.refuse("name a face, or leave the key out");
  problem.noise.strength = read_strengths(section, input);
  problem.noise.direction = [local = direction_of(section.get("direction", toml::array{0, 0, 1})),
                             is_globe = input.radius > 0](const mesh::Point& x) {
    return is_globe ? mesh::in_space(mesh::compass_at(x), local) : local;
  };
}

}  // namespace starsem::io
