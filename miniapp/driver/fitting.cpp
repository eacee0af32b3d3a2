#include "miniapp/driver/fitting.hpp"

#include <fmt/format.h>

#include <numeric>

#include "mesh/host/parallel.hpp"
#include "starsem/error.hpp"

namespace starsem::driver {
namespace {

bool has_data(const ObservedShot& data) { return data.recordings || !data.path.empty(); }

std::string source_of(const ObservedShot& data) {
  return data.recordings ? "the data of " + data.name : data.path.string();
}

std::vector<Recording> recordings_of(const waves::Objectives& make, const ObservedShot& data) {
  if (data.recordings) return *data.recordings;
  if (!has_data(data)) throw InputError(data.name + ": has no observed data; give some");
  std::vector<io::RecordingFile> files;
  make.survey.domain.engine.world().together(
      [&] { files = io::find_recordings(data.path, data.processing.quantity); });
  return io::recordings_for(files, make.survey, make.axis, data.processing.date);
}

std::vector<Recording> zeros_for(const waves::Objectives& make) {
  std::vector<Recording> all;
  const Recording zeros{.station = "",
                        .channel = "",
                        .dt = make.axis.dt,
                        .samples = std::vector<double>(make.axis.steps),
                        .start = make.axis.start,
                        .quantity = Quantity::displacement};
  for (const waves::Receiver& receiver : make.survey.shot.receivers) {
    for (const char* channel : {"X", "Y", "Z"}) {
      all.push_back(zeros);
      all.back().station = receiver.name;
      all.back().channel = channel;
    }
  }
  return all;
}

/// This rank's traces, and their places among those of all.
class SharedTraces {
 public:
  SharedTraces(const waves::Objectives& make, const ObservedShot& data)
      : survey_(make.survey), axis_(make.axis), name_(data.name) {
    const runtime::World& world = survey_.domain.engine.world();
    auto [traces, warnings] =
        waves::observe(has_data(data) ? recordings_of(make, data) : zeros_for(make), survey_, axis_,
                       data.processing, source_of(data));
    std::ranges::for_each(warnings, make.warn);
    std::string dead;
    std::vector<double> counts(survey_.shot.receivers.size() + 1);
    for (waves::Observation& trace : traces) {
      if (trace.is_dead && has_data(data)) {
        dead += id_of(trace) + '\n';
      } else {
        ++counts[survey_.receivers[trace.receiver].index + 1];
        own_.push_back(std::move(trace));
      }
    }
    for (const std::string& id : waves::lines_of_all(world, dead))
      make.warn(fmt::format("{}: {} is dead, so the misfit leaves it out.", source_of(data), id));

    counts = world.sum(counts);
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    ids_.resize(std::llround(counts.back()));
    std::string lines;
    for (const waves::Observation& trace : own_) {
      rows_.push_back(std::llround(counts[survey_.receivers[trace.receiver].index]++));
      lines += fmt::format("{} {}\n", rows_.back(), id_of(trace));
    }
    for (const std::string& line : waves::lines_of_all(world, lines))
      ids_[std::stoul(line)] = line.substr(line.find(' ') + 1);
  }

  Comparison compare(const std::vector<waves::Seismogram>& seismograms) const {
    const std::vector<double> zeros(ids_.size() * axis_.steps);
    Comparison all{name_, ids_, zeros, zeros, zeros};
    const auto fill_row = [&](std::size_t t) {
      const waves::Observation& trace = own_[t];
      const std::size_t first = rows_[t] * axis_.steps;
      std::ranges::copy(waves::synthetic_for(trace, seismograms, axis_), &all.synthetic[first]);
      std::ranges::copy(trace.values, &all.observed[first]);
      for (const std::vector<double>& window : waves::weights_of(trace.windows, axis_)) {
        for (std::int64_t n = trace.first; n < trace.end; ++n) all.weights[first + n] += window[n];
      }
    };
    mesh::for_each_in_parallel(own_.size(), fill_row, /*least_worth_a_thread=*/8);
    for (std::vector<double>* values : {&all.synthetic, &all.observed, &all.weights})
      *values = survey_.domain.engine.world().sum(std::move(*values));
    return all;
  }

  /// The whole misfit goes to the shot's first receiver.
  waves::Measurement measure(const MeasureFunction& function,
                             const std::vector<waves::Seismogram>& seismograms) const {
    const auto [misfit, derivatives] = function(compare(seismograms));
    waves::Measurement result;
    for (const waves::Site& site : survey_.receivers)
      result.misfits.push_back(site.index == 0 ? misfit : 0);
    for (std::size_t t = 0; t < own_.size(); ++t) {
      const double* first = &derivatives[rows_[t] * axis_.steps];
      waves::add_adjoint_source(result.adjoint_sources, own_[t], {first, first + axis_.steps},
                                axis_);
    }
    return result;
  }

 private:
  std::string id_of(const waves::Observation& trace) const {
    return survey_.receiver(trace.receiver).name + '.' + trace.channel;
  }

  const waves::Survey& survey_;
  TimeAxis axis_;
  std::string name_;
  std::vector<waves::Observation> own_;
  std::vector<std::size_t> rows_;
  std::vector<std::string> ids_;  ///< of all
};

}  // namespace

std::vector<ObservedShot> shots_of(const io::Case& input) {
  if (input.shots.empty()) return {{"shot", input.problem, input.processing}};
  std::vector<ObservedShot> all;
  all.reserve(input.shots.size());
  for (const io::NamedShot& own : input.shots)
    all.push_back({own.name, own.survey, own.processing, own.observed});
  return all;
}

waves::Objective objective_of(const waves::Objectives& make, const ObservedShot& data,
                              const AnyMeasure& measure) {
  if (const auto* named = std::get_if<waves::Measure>(&measure))
    return make.observed(*named, recordings_of(make, data), data.processing, source_of(data));
  return {[traces = SharedTraces(make, data), function = std::get<MeasureFunction>(measure)](
              const std::vector<waves::Seismogram>& seismograms, const TimeAxis& /*axis*/) {
            return traces.measure(function, seismograms);
          },
          {},
          codelets::channels::displacement | codelets::channels::pressure};
}

Comparison comparison_of(const waves::Objectives& make, const ObservedShot& data,
                         const AnyMeasure& measure, const std::vector<waves::Seismogram>& own) {
  Comparison all = SharedTraces(make, data).compare(own);
  const auto* function = std::get_if<MeasureFunction>(&measure);
  all.misfit = function != nullptr
                   ? (*function)(all).first
                   : waves::total_misfit(make.survey,
                                         objective_of(make, data, measure).misfit(own, make.axis));
  return all;
}

}  // namespace starsem::driver
