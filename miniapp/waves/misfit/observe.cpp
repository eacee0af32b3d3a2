// Which recording is which trace of a shot.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <numbers>

#include "miniapp/io/files/text_file.hpp"
#include "miniapp/waves/misfit/observation.hpp"
#include "miniapp/waves/misfit/resampling.hpp"
#include "starsem/error.hpp"

namespace starsem::waves {
namespace {

using Pieces = std::vector<const Recording*>;
/// By their ids.
using StationChannels = std::map<std::string, Pieces>;

std::string_view name_of(Quantity quantity) { return quantity_names[static_cast<int>(quantity)]; }

std::string label_of(const Recording& recording) {
  return io::excerpt(recording.location.empty() ? recording.station + '.' + recording.channel
                                                : recording.id());
}

std::string file_of(const Recording& recording) {
  return recording.file.empty() ? label_of(recording) : recording.file;
}

int component_named(const std::string& channel) {
  const std::string code = io::lower_case(channel);
  if (code.size() == 3 && code[1] == 'd') return pressure_component;  // SEED's, as in BDH
  const std::size_t found = std::string_view("xyzprten").find(code.empty() ? '?' : code.back());
  return found == std::string_view::npos ? other_component : static_cast<int>(found % 6);
}

std::optional<Quantity> quantity_of(const Recording& recording) {
  return component_named(recording.channel) == pressure_component ? Quantity::pressure
                                                                  : recording.quantity;
}

Quantity choose_quantity(const Pieces& all, const std::string& source) {
  std::set<Quantity> found;
  const Recording* unknown = nullptr;
  for (const Recording* recording : all) {
    if (const auto quantity = quantity_of(*recording)) {
      found.insert(*quantity);
    } else {
      unknown = recording;
    }
  }
  if (unknown == nullptr) return *found.begin();
  throw InputError(fmt::format(
      "{}: does not tell what {} measures; set data.quantity to one of {}. The samples must be in "
      "SI units, with the instrument's response removed",
      unknown->file.empty() ? source : unknown->file, label_of(*unknown),
      fmt::join(quantity_names, ", ")));
}

/// Along the receiver's axes. A rotation to R and T often leaves the old orientation in a header.
std::optional<Point> direction_of(const Recording& recording, int component,
                                  const Receiver& receiver, const Shot& shot) {
  if (component == pressure_component) return Point{};
  if (component == radial_component || component == transverse_component) {
    const Point away = mesh::along(receiver.axes, receiver.position - shot.sources.at(0).position);
    const double distance = std::hypot(away.x, away.y);
    if (!(distance > 1e-9 * mesh::length(away))) return std::nullopt;
    return (1 / distance) *
           (component == radial_component ? Point{away.x, away.y, 0} : Point{away.y, -away.x, 0});
  }
  Point direction{};
  if (recording.orientation) {
    const double azimuth = recording.orientation->azimuth * std::numbers::pi / 180;
    const double dip = recording.orientation->dip * std::numbers::pi / 180;
    direction = {std::sin(azimuth) * std::cos(dip), std::cos(azimuth) * std::cos(dip),
                 -std::sin(dip)};
    for (int c = 0; c < 3; ++c) direction[c] = std::abs(direction[c]) < 1e-12 ? 0 : direction[c];
  } else if (component != other_component) {
    direction[component] = 1;
  }
  return mesh::length(direction) > 0.5 ? std::optional(direction) : std::nullopt;
}

/// A station's traces of one quantity.
class StationTraces {
 public:
  StationTraces(const Survey& survey, std::size_t receiver, const TimeAxis& axis,
                const Processing& processing, Quantity quantity)
      : survey_(survey),
        receiver_(receiver),
        axis_(axis),
        processing_(processing),
        quantity_(quantity) {}

  void add(const Pieces& pieces) {
    const Recording& recording = *pieces[0];
    const int component =
        quantity_ == Quantity::pressure ? pressure_component : component_named(recording.channel);
    std::vector<Window> windows =
        windows_for(processing_.windows, survey_.receivers[receiver_].index, component);
    if (windows.empty() && !processing_.windows.empty()) return;
    const auto direction =
        direction_of(recording, component, survey_.receiver(receiver_), survey_.shot);
    if (!direction) {
      return note(recording, component == radial_component || component == transverse_component
                                 ? "has no direction, because the station is right above the source"
                                 : "has no direction; give its azimuth and dip in SAC's header or "
                                   "in StationXML, or rotate it to Z, N and E");
    }
    require_new(recording, *direction);
    Resampled own = resample(pieces, axis_, processing_.date);
    if (!own.fault.empty()) return note(recording, own.fault);
    const double from = std::clamp(0.0, axis_.start, axis_.at(axis_.steps - 1));
    if (axis_.at(own.end) - std::max(from, axis_.at(own.first)) <
        0.9 * (axis_.at(axis_.steps) - from) - recording.dt) {
      note(recording, fmt::format("has nothing outside {:.6g} to {:.6g} s; that part is used",
                                  axis_.at(own.first), axis_.at(own.end - 1)));
    }
    if (quantity_ == Quantity::velocity || quantity_ == Quantity::acceleration)
      own.end = std::min(own.end, axis_.steps - 1);
    const double nyquist = recording.dt > 1.001 * axis_.dt ? 0.5 / recording.dt : 0;
    if (nyquist > 0 && processing_.band && processing_.band->low >= nyquist)
      return note(recording, fmt::format("holds nothing above {:.6g} Hz", nyquist));
    Observation& trace =
        traces.emplace_back(receiver_, component, recording.channel, quantity_, *direction,
                            own.first, own.end, nyquist, processing_.band);
    for (double& value : own.values) value *= processing_.scale;
    trace.values = filtered(trace, std::move(own.values), axis_.dt);
    trace.windows = std::move(windows);
    trace.is_dead = own.is_constant;
  }

  void note(const Recording& recording, std::string_view text) {
    notes += fmt::format("  {}: {}\n", label_of(recording), text);
  }

  std::vector<Observation> traces;
  std::string notes;

 private:
  /// The same motion would count twice.
  void require_new(const Recording& recording, const Point& direction) {
    for (const auto& [other, its_direction] : taken_) {
      const double likeness = std::abs(dot(direction, its_direction));
      if (quantity_ != Quantity::pressure && likeness < 0.5) continue;
      throw InputError(fmt::format(
          "{} ({}) and {} ({}) are the same component, or nearly; remove one, or choose with "
          "data.select",
          file_of(*other), io::excerpt(other->id()), file_of(recording),
          io::excerpt(recording.id())));
    }
    taken_.emplace_back(&recording, direction);
  }

  const Survey& survey_;
  std::size_t receiver_;
  const TimeAxis& axis_;
  const Processing& processing_;
  Quantity quantity_;
  std::vector<std::pair<const Recording*, Point>> taken_;
};

/// A recording without a network goes by its station's name, if only one receiver has that.
std::map<std::string, std::optional<std::size_t>> receivers_by_name(const Shot& shot) {
  std::map<std::string, std::optional<std::size_t>> found;
  for (std::size_t r = 0; r < shot.receivers.size(); ++r) {
    const std::string& name = shot.receivers[r].name;
    found[name] = r;
    if (const std::size_t dot = name.find('.'); dot != std::string::npos && dot > 0) {
      if (!found.emplace(name.substr(dot), r).second) found[name.substr(dot)].reset();
    }
  }
  return found;
}

/// The selected recordings of each of the shot's receivers. Warns of other stations.
std::vector<Pieces> sort_by_receiver(std::span<const Recording> recordings, const Shot& shot,
                                     const std::string& select, const std::string& source,
                                     std::vector<std::string>& warnings) {
  const auto receivers = receivers_by_name(shot);
  std::vector<Pieces> sorted(shot.receivers.size());
  std::set<std::string> strangers;
  for (const Recording& recording : recordings) {
    if (fnmatch(select.c_str(), recording.id().c_str(), 0) != 0) continue;
    const auto found = receivers.find(recording.station);
    if (const auto receiver = found != receivers.end() ? found->second : std::nullopt) {
      sorted[*receiver].push_back(&recording);
    } else {
      strangers.insert(label_of(recording));
    }
  }
  const std::string others =
      strangers.empty()
          ? ""
          : *strangers.begin() +
                (strangers.size() > 1 ? fmt::format(" and {} more", strangers.size() - 1) : "");
  if (std::ranges::all_of(sorted, &Pieces::empty)) {
    throw InputError(fmt::format("{}: has no trace for any receiver, such as {}{}{}", source,
                                 shot.receivers.empty() ? "NET.STA" : shot.receivers[0].name,
                                 select != "*" ? ", whose NET.STA.LOC.CHA fits data.select" : "",
                                 strangers.empty() ? "" : "; it has " + others));
  }
  if (!strangers.empty()) {
    warnings.push_back(fmt::format(
        "{}: the case has no receiver for {}, so the misfit leaves them out.", source, others));
  }
  return sorted;
}

void require_band(const Band& band, double dt) {
  if (band.low >= 0 && band.low < band.high && band.high * dt < 0.5) return;
  throw InputError(fmt::format(
      "the band from {:g} to {:g} Hz must ascend, and end below the run's Nyquist frequency of "
      "{:.6g} Hz",
      band.low, band.high, 0.5 / dt));
}

}  // namespace

Observations observe(std::span<const Recording> recordings, const Survey& survey,
                     const TimeAxis& axis, const Processing& processing,
                     const std::string& source) {
  const runtime::World& world = survey.domain.engine.world();
  Observations result;
  std::string notes;
  world.together([&] {
    require_within(processing.windows, axis);
    if (processing.band) require_band(*processing.band, axis.dt);
    const std::vector<Pieces> sorted =
        sort_by_receiver(recordings, survey.shot, processing.select, source, result.warnings);
    Pieces all;
    for (const Pieces& own : sorted) all.insert(all.end(), own.begin(), own.end());
    const Quantity quantity =
        processing.quantity ? *processing.quantity : choose_quantity(all, source);
    // Beside a hydrophone, a channel that does not tell its quantity is a seismometer's.
    const bool takes_untold =
        quantity != Quantity::pressure || std::ranges::none_of(all, [](const Recording* own) {
          return quantity_of(*own) == Quantity::pressure;
        });
    const auto is_wanted = [&](const Recording& recording) {
      return quantity_of(recording) ? quantity_of(recording) == quantity : takes_untold;
    };
    std::vector<StationTraces> stations;
    stations.reserve(survey.receivers.size());
    for (std::size_t r = 0; r < survey.receivers.size(); ++r)
      stations.emplace_back(survey, r, axis, processing, quantity);
    mesh::for_each_in_parallel(
        stations.size(),
        [&](std::size_t r) {
          const Pieces& own = sorted[survey.receivers[r].index];
          StationChannels channels;
          for (const Recording* piece : own) {
            if (is_wanted(*piece)) channels[piece->id()].push_back(piece);
          }
          for (const auto& [id, pieces] : channels) stations[r].add(pieces);
          if (channels.empty() && !own.empty())
            stations[r].note(*own[0], fmt::format("is not of {}", name_of(quantity)));
        },
        /*least_worth_a_thread=*/4);
    for (StationTraces& station : stations) {
      std::ranges::move(station.traces, std::back_inserter(result.traces));
      notes += station.notes;
    }
  });
  const std::vector<std::string> lines = lines_of_all(world, notes);
  if (world.max(result.traces.empty() ? 0 : 1) == 0) {
    if (lines.empty()) refuse_idle_windows(processing.windows);
    throw InputError(fmt::format("{}: no trace can be used:\n{}", source, fmt::join(lines, "\n")));
  }
  if (!lines.empty()) {
    result.warnings.push_back(
        fmt::format("{}: the misfit leaves these out:\n{}", source, fmt::join(lines, "\n")));
  }
  return result;
}

}  // namespace starsem::waves
