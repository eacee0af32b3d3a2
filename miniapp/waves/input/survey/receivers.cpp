#include "miniapp/waves/input/survey/points.hpp"

namespace starsem::io {

void read_receivers(const Entry& list, Reading& input) {
  std::vector<waves::Receiver>& receivers = input.problem.receivers;
  StationNames names;
  const auto add = [&](const std::string& name, const std::string& place) {
    names.add(name, place);
    receivers.push_back({name, {}});
  };
  PointList points(input);
  for (const Entry& entry : list.list()) {
    if (!Section(entry, points.keys_with({"name", "file", "vertical"})).find("file")) {
      const Section section(entry, points.keys_with({"name"}));
      add(section["name"].text(), section["name"].place());
      points.add(section);
      continue;
    }
    const Section section(entry, {"file", "vertical"});
    for (const auto& [name, where] : read_station_file(input.path_at(section, "file"))) {
      add(name, where.place);
      points.add(section, where, 1);
    }
  }
  const std::vector<Spot> spots = points.resolve();
  for (std::size_t r = 0; r < receivers.size(); ++r)
    receivers[r] = {receivers[r].name, spots[r].position, spots[r].axes};
  if (receivers.empty()) {
    input.warnings.push_back(input.problem.origin +
                             ": there is no [[receiver]], so there will be no seismograms.");
  }
}

}  // namespace starsem::io
