// The sources of SPECFEM3D's files, with their wavelets and the start that it gives a run.
#include <fmt/format.h>

#include <algorithm>

#include "mesh/blocks/locate.hpp"
#include "miniapp/io/files/text_file.hpp"
#include "miniapp/io/tables/source_files.hpp"
#include "miniapp/waves/input/survey/points.hpp"
#include "miniapp/waves/model/integration.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

using waves::Wavelet;

enum class Function : std::uint8_t { listed, ricker, external };

/// SPECFEM3D's sharpest pulse has a half duration of so many steps.
constexpr double least_steps = 5;

/// Gives the sources of one file their wavelets.
class ListedWavelets {
 public:
  ListedWavelets(const Section& section, Function function, Reading& input)
      : section_(section),
        input_(input),
        function_(function),
        has_trick_(section.find("pressure_trick") && section["pressure_trick"].is_true()),
        smoothing_(section.find("smoothing") ? section["smoothing"].positive() : 0) {
    if (function != Function::external) return;
    section.get("function_folder", ".");
    folder_ = input.path_at(section, "function_folder");
  }

  /// `first_shift` is the earliest of the file, which is dropped. The run's start moves to where
  /// SPECFEM3D would put it.
  Wavelet of(const ListedSource& listed, double first_shift, bool in_fluid) {
    const Shape shape = shape_of(listed, in_fluid);
    const bool has_duration = shape == Shape::step || shape == Shape::gaussian;
    const std::optional<Entry> given = section_.find("half_duration");
    if (given && !has_duration) given->refuse("is for steps and Gaussians only; leave it out");
    if (shape == Shape::file) return external(listed, has_trick_ && in_fluid);

    const bool is_meschedes = shape == Shape::gaussian && listed.function == 4;
    if (in_fluid && has_trick_ && shape != Shape::ricker &&
        (shape != Shape::gaussian || is_meschedes)) {
      section_["pressure_trick"].refuse(
          "with a step, or a time function from 3 up, SPECFEM3D's traces are not the pressure; "
          "switch off USE_TRICK_FOR_BETTER_PRESSURE");
    }
    const double shift = listed.shift - first_shift;
    const double number = std::hypot(
        has_duration ? raised(given ? given->positive() : listed.duration) : scale_of(listed),
        smoothing_);
    const auto start_by = [&](double time) {
      input_.earliest_start = std::min(input_.earliest_start, time);
    };
    if (shape == Shape::ricker) {
      start_by(1.2 * (shift - 1 / number));
      return {.delay = shift, .frequency = number};
    }
    const bool is_early = in_fluid && shape == Shape::gaussian && !is_meschedes;
    if (shape != Shape::sine) start_by((is_early ? 3 : listed.moment ? 2 : 1.5) * (shift - number));
    if (!has_duration) return {.type = shape, .delay = shift, .frequency = 1 / number};
    // Meschede's Gaussian falls as exp(−π²t²/h²).
    return {.type = shape,
            .delay = shift,
            .half_duration = is_meschedes ? triangle_fit / std::numbers::pi * number : number};
  }

 private:
  using Shape = Wavelet::Type;

  Shape shape_of(const ListedSource& listed, bool in_fluid) const {
    constexpr std::array of_force{Shape::gaussian, Shape::ricker, Shape::step,        Shape::sine,
                                  Shape::gaussian, Shape::brune,  Shape::smooth_brune};
    if (function_ == Function::external) return Shape::file;
    if (function_ == Function::ricker) return Shape::ricker;
    if (listed.moment) return in_fluid ? Shape::gaussian : Shape::step;
    for (int number = 0; number < std::ssize(of_force); ++number) {
      if (listed.function == number) return of_force[number];
    }
    throw InputError(fmt::format(
        "{}: {}; after the depth, give 'source time function:' and a number from 0 to 6, such as "
        "0 (Gaussian), 1 (Ricker) or 2 (step), or use an external file",
        listed.where.place,
        listed.function ? fmt::format("source time function {} is not supported", *listed.function)
                        : "the force has no time function"));
  }

  /// A case without dt gets the key `least_half_duration` if 5 dt could exceed this number, so that
  /// its resolved case, which has dt, gives the same source. No step exceeds a quarter of the
  /// shortest period that the mesh resolves.
  std::optional<double> least_duration(double number) {
    if (!input_.time.dt && !section_.find("least_half_duration") &&
        number < least_steps / (4 * input_.resolved_frequency)) {
      section_.get("least_half_duration", io::default_time_step(least_steps * input_.likely_step));
    }
    const std::optional<Entry> least = section_.find("least_half_duration");
    return least ? std::optional(least->positive()) : std::nullopt;
  }

  double raised(double duration) {
    return std::max(duration,
                    least_duration(duration).value_or(least_steps * input_.time.dt.value_or(0)));
  }

  /// A frequency or a period. SPECFEM3D raises a moment's as if it were a half duration.
  double scale_of(const ListedSource& listed) {
    const double number = listed.moment && !least_duration(listed.duration)
                              ? raised(listed.duration)
                              : listed.duration;
    if (std::isnormal(number) && number > 0) return number;
    throw InputError(listed.where.place +
                     ": a Ricker's frequency stands in place of the half duration, and so does the "
                     "period of time functions 3, 5 and 6; give one above 0");
  }

  /// A file's first value is that of the first step, whatever the source's time shift. REUSE names
  /// the first source's function, delayed by the shift.
  Wavelet external(const ListedSource& listed, bool is_second_derivative) {
    const TimeSettings& time = input_.time;
    if (!time.dt || time.steps == 0)
      throw InputError(listed.where.place +
                       ": a source time function from a file needs time.dt and time.steps");
    if (lower_case(listed.function_file) == "reuse") {
      if (first_.size() == 0 || listed.shift < 0) {
        throw InputError(listed.where.place +
                         ": REUSE delays the first source's function by the time shift, so the "
                         "source must come later in the file, and its shift must not be negative");
      }
      return {.type = Shape::file,
              .delay = *time.dt * std::round(listed.shift / *time.dt),
              .samples = first_};
    }
    const Path path = (folder_ / listed.function_file).lexically_normal();
    waves::Samples& samples = of_file_[path];
    if (samples.size() == 0) {
      std::vector<double> values = read_source_function(path, time.steps);
      if (is_second_derivative) waves::integrate_twice(values, *time.dt);
      std::vector<TimedValue> series(values.size());
      for (std::size_t n = 0; n < values.size(); ++n)
        series[n] = {*time.dt * static_cast<double>(n), values[n]};
      samples = waves::Samples(series, first_);
    }
    if (first_.size() == 0) first_ = samples;
    return {.type = Shape::file, .samples = samples};
  }

  const Section& section_;
  Reading& input_;
  Function function_;
  bool has_trick_;
  double smoothing_;
  Path folder_;  ///< of the functions' files
  std::map<Path, waves::Samples> of_file_;
  waves::Samples first_;
};

}  // namespace

void read_listed_sources(const Section& section, Reading& input) {
  const auto function = static_cast<Function>(
      section.get("function", "listed").choice({"listed", "ricker", "external"}));
  const std::optional<Entry> axes = section.find("convention");
  const std::vector<ListedSource> all =
      read_source_file(input.path_at(section, "file"),
                       static_cast<Convention>(axes ? axes->choice({"use", "ned", "nwu"}) : 0),
                       function == Function::external);
  PointList list(input);
  for (const ListedSource& listed : all) list.add(section, listed.where, 1000);
  const std::vector<Spot> spots = list.resolve();
  std::vector<mesh::Point> positions(spots.size());
  std::ranges::transform(spots, positions.begin(), &Spot::position);
  const auto kinds = mesh::kinds_at(*input.problem.mesh, input.problem.classifier(), positions);

  const double first_shift = std::ranges::min(all, {}, &ListedSource::shift).shift;
  if (const auto date = all[0].date; date && std::abs(first_shift) < 1e6)
    input.time.date = *date + first_shift;
  ListedWavelets wavelets(section, function, input);
  for (std::size_t s = 0; s < all.size(); ++s) {
    const ListedSource& listed = all[s];
    const bool in_fluid = waves::matter_of(kinds[s].value_or(0)) == waves::Matter::fluid;
    waves::Source source{{},
                         listed.force,
                         listed.moment.value_or(Sym3<double>{}),
                         wavelets.of(listed, first_shift, in_fluid),
                         "the source of " + listed.where.place};
    move_to(source, spots[s]);
    if (in_fluid && !listed.moment) {  // SPECFEM3D takes it for an explosion.
      source.moment = isotropic(listed.factor);
      source.force = {};
    }
    input.problem.sources.push_back(std::move(source));
  }
}

}  // namespace starsem::io
