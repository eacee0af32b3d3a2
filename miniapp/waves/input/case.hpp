// A case, as its file describes it, and the problem that it poses.
#pragma once

#include <map>
#include <optional>

#include "miniapp/case/box.hpp"
#include "miniapp/case/time.hpp"
#include "miniapp/io/files/input_files.hpp"
#include "miniapp/waves/model/problem.hpp"
#include "miniapp/waves/model/window.hpp"

namespace starsem::io {

inline constexpr int max_globe_side = 2048;

enum class Field : std::uint8_t { displacement, velocity, acceleration, pressure, strain };
inline const std::vector<std::string_view> field_names{"displacement", "velocity", "acceleration",
                                                       "pressure", "strain"};

enum class Format : std::uint8_t { ascii, sac, asdf, miniseed, su };

struct OutputSettings {
  std::set<Field> fields;
  std::set<Format> formats;
  std::int64_t decimation = 1;
  bool is_geographic = false;  ///< the components are then E and N, not X and Y
  bool is_specfems = false;    ///< a channel is then named by dt, whatever the decimation
  std::int64_t substeps = 1;   ///< of the run, in each of the case's steps
};

struct SnapshotSettings {
  std::int64_t volume_every = 0, surface_every = 0;  ///< steps; 0 for none
  std::set<Field> fields;
};

inline constexpr std::size_t probes_per_source = 6;

/// One of the tables [[shot]].
struct NamedShot {
  std::string name;
  waves::Shot survey;
  waves::Processing processing;
  std::filesystem::path observed;  ///< empty unless it names its data
  double start = 0;                ///< that it would have alone
};

struct Case {
  mesh::Box box;      ///< if the mesh is one
  double radius = 0;  ///< if it is a globe
  int utm_zone = 0;   ///< if its x and y are projected
  waves::Problem problem;
  /// If there are any, `problem`, `processing` and the date are those of the first.
  std::vector<NamedShot> shots;
  /// Each 1/Q of the materials, or the largest of a grid, with a material that has it.
  std::map<double, std::string> losses;
  /// Both from the centres of the elements, or of a sample of them.
  double resolved_frequency = 0, fastest_speed = 0;
  std::vector<waves::Spectrum> spectra;  ///< of all_sources()
  /// If the adjoint field runs alone, those that the case lists. The receivers are then one at
  /// each, and after those the probes of each, which have no seismogram files.
  std::vector<waves::Source> probed_sources;
  TimeSettings time;
  waves::Processing processing;
  OutputSettings output;
  SnapshotSettings snapshots;
  std::vector<std::string> warnings;
  std::string text;  ///< TOML, with the overrides and defaults filled in
  InputFiles files;

  /// The receivers that are no probes.
  std::span<const waves::Receiver> stations() const {
    return std::span(problem.receivers)
        .first(problem.receivers.size() - probes_per_source * probed_sources.size());
  }

  /// Its times are then lags, about 0, and its one source is the reference station.
  bool is_of_noise() const { return !problem.noise.boundaries.empty(); }
};

/// Its shots, or else its one problem.
inline std::vector<const waves::Shot*> all_shots(const Case& input) {
  std::vector<const waves::Shot*> all;
  all.reserve(input.shots.size());
  for (const NamedShot& shot : input.shots) all.push_back(&shot.survey);
  if (all.empty()) all.push_back(&input.problem);
  return all;
}

inline std::vector<const waves::Source*> all_sources(const Case& input) {
  std::vector<const waves::Source*> all;
  for (const waves::Shot* shot : all_shots(input)) {
    for (const waves::Source& source : shot->sources) all.push_back(&source);
  }
  return all;
}

inline TimeAxis time_axis(const Case& input, double dt) {
  const TimeSettings& time = input.time;
  std::int64_t steps = time.steps;
  if (steps == 0) {
    // An odd number of lags has one at 0.
    steps = steps_within(time.duration, dt, input.problem.origin) | (input.is_of_noise() ? 1 : 0);
  }
  return {input.is_of_noise() ? -dt * static_cast<double>(steps - 1) / 2 : time.start, dt, steps};
}

}  // namespace starsem::io
