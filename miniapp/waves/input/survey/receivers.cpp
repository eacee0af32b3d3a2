#include <fmt/format.h>
#include <fmt/ranges.h>

#include "miniapp/waves/input/survey/points.hpp"

namespace starsem::io {
namespace {

/// Leaves out those of the named receivers that lie beside the mesh. If that is all of them, their
/// file is more likely wrong, and they stay to be refused.
void drop_outside(const std::set<std::string>& names, Reading& input) {
  const mesh::Bounds bounds = input.problem.mesh->bounds();
  const mesh::Point slack = 1e-9 * (bounds.high - bounds.low);
  const mesh::Bounds wider{bounds.low - slack, bounds.high + slack};
  std::set<std::string> outside;
  for (const auto& [name, x, axes] : input.problem.receivers) {
    if (names.contains(name) && !wider.holds({x.x, x.y, bounds.low.z})) outside.insert(name);
  }
  if (outside.empty() || outside == names) return;
  std::erase_if(input.problem.receivers,
                [&](const waves::Receiver& receiver) { return outside.contains(receiver.name); });
  input.warnings.push_back(
      fmt::format("{}: these stations lie beside the mesh, and are left out: {}.",
                  input.problem.origin, fmt::join(outside, ", ")));
}

}  // namespace

void read_receivers(const Entry& list, Reading& input) {
  std::vector<waves::Receiver>& receivers = input.problem.receivers;
  StationNames names;
  const auto add = [&](const std::string& name, const std::string& place) {
    names.add(name, place);
    receivers.push_back({name, {}});
  };
  PointList points(input);
  std::set<std::string> optional;
  for (const Entry& entry : list.list()) {
    if (!Section(entry, points.keys_with({"name", "file", "vertical", "drop_outside"}))
             .find("file")) {
      const Section section(entry, points.keys_with({"name"}));
      add(section["name"].text(), section["name"].place());
      points.add(section);
      continue;
    }
    const Section section(entry, {"file", "vertical", "drop_outside"});
    const std::optional<Entry> drops = section.find("drop_outside");
    for (const auto& [name, where] : read_station_file(input.path_at(section, "file"))) {
      add(name, where.place);
      points.add(section, where, 1);
      if (drops && drops->is_true()) optional.insert(name);
    }
  }
  const std::vector<Spot> spots = points.resolve();
  for (std::size_t r = 0; r < receivers.size(); ++r)
    receivers[r] = {receivers[r].name, spots[r].position, spots[r].axes};
  drop_outside(optional, input);
  if (receivers.empty()) {
    input.warnings.push_back(input.problem.origin +
                             ": there is no [[receiver]], so there will be no seismograms.");
  }
}

}  // namespace starsem::io
