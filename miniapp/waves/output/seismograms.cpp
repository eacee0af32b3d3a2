#include "miniapp/waves/output/seismograms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>

#include "miniapp/io/files/text_file.hpp"
#include "miniapp/io/traces/sac.hpp"
#include "miniapp/io/traces/series.hpp"
#include "miniapp/waves/input/checks.hpp"
#include "miniapp/waves/survey/decimation.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

/// The band, and then the last two letters.
std::string channel_of(Field field, int component, const OutputSettings& settings, double dt) {
  const char band =
      band_code(settings.is_specfems ? dt : dt * static_cast<double>(settings.decimation));
  const std::string_view axes = settings.is_geographic ? "ENZ" : "XYZ";
  if (field == Field::pressure) return {band, 'X', 'P'};
  if (field != Field::strain) return {band, 'X', axes[component]};
  return {band, axes[std::array{0, 1, 2, 1, 0, 0}[component]],
          axes[std::array{0, 1, 2, 2, 2, 1}[component]]};
}

SacHeader sac_header(const Case& input, const waves::Receiver& station,
                     const std::string& channel) {
  const mesh::Point event = input.radius > 0 ? input.problem.sources[0].position : mesh::Point{};
  return {station.name, channel, input.time.date, input.radius, station.position, event};
}

/// Hidden files, such as those that macOS leaves in archives, are no traces.
std::set<Path> files_in(const Path& folder, std::string_view extension) {
  std::error_code error;
  const std::filesystem::directory_iterator entries(folder, error);
  if (error) throw InputError(folder.string() + ": cannot be read as a folder: " + error.message());
  std::set<Path> files;
  for (const Path& path : entries) {
    if (lower_case(path.extension().string()) == extension &&
        !path.filename().string().starts_with('.')) {
      files.insert(path);
    }
  }
  return files;
}

int component_of(const Path& path) {
  const std::size_t found =
      std::string_view("xyzpen").find(lower_case(path.stem().string()).back());
  if (found == std::string_view::npos) {
    throw InputError(path.string() + ": the channel must end in X or E, Y or N, Z, or P");
  }
  return static_cast<int>(found % 4);
}

}  // namespace

int components_in(Field field) {
  return field == Field::pressure ? 1 : field == Field::strain ? 6 : 3;
}

waves::Channels channels_of(const std::set<Field>& fields) {
  namespace of = codelets::channels;
  constexpr std::array each{of::displacement, of::velocity, of::acceleration, of::pressure,
                            of::strain};
  waves::Channels all = 0;
  for (const Field field : fields) all |= each[static_cast<int>(field)];
  return all;
}

SeismogramFiles::SeismogramFiles(const OutputFolder& folder, const Case& input,
                                 const waves::Survey& survey, const TimeAxis& axis)
    : input_(input),
      survey_(survey),
      axis_(axis),
      thinned_{axis.start, axis.dt * static_cast<double>(input.output.decimation),
               1 + (axis.steps - 1) / input.output.decimation} {
  for (const Field field : input.output.fields) {
    for (int c = 0; c < components_in(field); ++c) {
      traces_.push_back({field, std::countr_zero(channels_of({field})) + c,
                         channel_of(field, c, input.output, axis.dt)});
    }
  }
  if (!input.output.formats.contains(Format::asdf)) return;
  AsdfLayout layout{input.time.date, thinned_, {}, {}};
  for (const waves::Receiver& station : survey.shot.receivers)
    layout.stations.push_back(station.name);
  for (const auto& [field, channel, name] : traces_)
    layout.traces.push_back({name, std::string(field_names[static_cast<int>(field)])});
  asdf_.emplace(survey.domain.engine.world(), draft_of(folder.staging().asdf()), std::move(layout));
}

void SeismogramFiles::for_each_trace(
    const std::vector<waves::Seismogram>& seismograms,
    const std::function<void(std::size_t, std::size_t, std::span<const double>)>& use) const {
  const waves::Decimator decimate(input_.output.decimation, axis_.steps,
                                  needs_low_pass(input_, axis_.dt));
  const auto use_all = [&](std::size_t r) {
    for (std::size_t t = 0; t < traces_.size(); ++t) {
      const std::span<const double> values = seismograms[r].trace(traces_[t].channel);
      if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
        throw NumericalError(fmt::format(
            "the {} at {} is not finite; scale the source down, or use --precision fp64",
            field_names[static_cast<int>(traces_[t].field)], survey_.receiver(r).name));
      }
      input_.output.decimation > 1 ? use(r, t, decimate(values)) : use(r, t, values);
    }
  };
  mesh::for_each_in_parallel(seismograms.size(), use_all, /*least_worth_a_thread=*/8);
}

void SeismogramFiles::write(const OutputFolder& staged,
                            const std::vector<waves::Seismogram>& seismograms,
                            Precision precision) {
  const bool has_text = input_.output.formats.contains(Format::ascii);
  const bool has_sac = input_.output.formats.contains(Format::sac);
  const runtime::World& world = survey_.domain.engine.world();
  world.on_root([&] { std::filesystem::create_directories(staged.seismograms()); });
  world.together([&] {
    if (!has_text && !has_sac) return;
    const SeriesWriter write_series(thinned_, precision == Precision::fp32 ? 9 : 17);
    for_each_trace(seismograms, [&](std::size_t r, std::size_t t, std::span<const double> values) {
      const waves::Receiver& station = survey_.receiver(r);
      const auto& [field, channel, name] = traces_[t];
      const Path path =
          staged.seismograms() /
          fmt::format("{}.{}{}", station.name, name, trace_extensions[static_cast<int>(field)]);
      if (has_text) write_series(path, values);
      if (has_sac)
        write_sac(path.string() + ".sac", sac_header(input_, station, name), thinned_, values);
    });
  });
  if (!asdf_) return;
  const auto produce = [&](const AsdfFile::Sink& sink) {
    for_each_trace(seismograms, [&](std::size_t r, std::size_t t, std::span<const double> values) {
      sink(survey_.receivers[r].index, t, values);
    });
  };
  asdf_->finish(produce, staged.asdf());
}

TraceFolder find_traces(const Path& folder, std::string_view extension,
                        const std::vector<waves::Receiver>& receivers) {
  std::map<std::string, std::size_t> receiver_of_name;
  for (std::size_t r = 0; r < receivers.size(); ++r) receiver_of_name[receivers[r].name] = r;

  TraceFolder found;
  std::map<std::pair<std::size_t, int>, Path> taken;
  for (const Path& path : files_in(folder, extension)) {
    const auto receiver = receiver_of_name.find(path.stem().stem());
    if (receiver == receiver_of_name.end()) {
      found.strangers.push_back(path.filename());
      continue;
    }
    const TraceFile& file = found.files.emplace_back(path, receiver->second, component_of(path));
    const auto [first, is_new] = taken.try_emplace({file.receiver, file.component}, path);
    if (!is_new) {
      throw InputError(fmt::format("{} and {} are the same component; remove one",
                                   first->second.string(), path.filename().string()));
    }
  }
  if (found.files.empty()) {
    throw InputError(fmt::format("{}: has no file for any receiver; name them as in {}.HX{}{}",
                                 folder.string(), receivers.empty() ? "NET.STA" : receivers[0].name,
                                 extension == ".semp" ? 'P' : 'Z', extension));
  }
  return found;
}

bool has_traces(const Path& folder, std::string_view extension) {
  return !files_in(folder, extension).empty();
}

void assign_windows(TraceFolder& folder, const std::vector<WindowRule>& rules,
                    const TimeAxis& axis) {
  if (rules.empty()) return;
  for (const auto& [window, receiver, components, place] : rules) {
    if (std::min(window.last, axis.at(axis.steps - 1)) - std::max(window.first, axis.start) <
        2 * axis.dt) {
      throw InputError(
          fmt::format("{}: holds next to nothing of the run, which goes from {:.6g} to {:.6g} s; "
                      "change its range",
                      place, axis.start, axis.at(axis.steps - 1)));
    }
    for (TraceFile& file : folder.files) {
      if (receiver.value_or(file.receiver) == file.receiver && components.contains(file.component))
        file.windows.push_back(window);
    }
  }
  std::erase_if(folder.files, [](const TraceFile& file) { return file.windows.empty(); });
  if (folder.files.empty())
    throw InputError(rules[0].place +
                     ": no window is for a trace that was found; check receiver and components");
}

/// The ranks share the reading, and add up its checksums.
void add_traces(InputFiles& inputs, const TraceFolder& folder, const runtime::World& world) {
  std::uint32_t sum = 0;
  world.together([&] {
    for (std::size_t f = world.rank(); f < folder.files.size(); f += world.size()) {
      const TraceFile& file = folder.files[f];
      InputFiles one{.digest = static_cast<std::uint32_t>(4 * file.receiver + file.component)};
      const InputFiles::Watch watch(one);
      if (!file.path.empty()) read_text(file.path, max_list_bytes);
      sum += one.digest;
    }
  });
  inputs.digest += static_cast<std::uint32_t>(std::llround(world.sum(sum)));
  for (const TraceFile& file : folder.files) inputs.paths.insert(file.path);
  inputs.paths.erase(Path());
}

std::vector<waves::Trace> read_traces(const TraceFolder& folder, const waves::Survey& survey,
                                      const TimeAxis& axis) {
  std::vector<waves::Trace> traces;
  for (const TraceFile& file : folder.files) {
    const auto site = std::ranges::find(survey.receivers, file.receiver, &waves::Site::index);
    if (site == survey.receivers.end()) continue;
    traces.push_back(
        {static_cast<std::size_t>(site - survey.receivers.begin()), file.component,
         file.path.empty() ? std::vector<double>(axis.steps) : read_series_on(file.path, axis),
         file.windows});
  }
  return traces;
}

}  // namespace starsem::io
