#include "mesh/generators/levels.hpp"

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

namespace starsem::mesh {

std::vector<double> planes_through(double bottom, double top, const std::vector<double>& levels,
                                   const std::function<double(double)>& thickness) {
  std::set<double> kept{bottom, top};
  for (const double z : levels) {
    const auto above = kept.upper_bound(z);
    if (above == kept.begin() || above == kept.end()) continue;
    if (std::min(*above - z, z - *std::prev(above)) > level_tolerance * thickness(z))
      kept.insert(z);
  }
  std::vector<double> planes{bottom};
  kept.erase(bottom);
  for (const double high : kept) {
    const double low = planes.back();
    const double layers =
        std::max(1.0, std::ceil((high - low) / thickness((low + high) / 2) - level_tolerance));
    for (int layer = 1; layer <= layers; ++layer)
      planes.push_back(std::lerp(low, high, layer / layers));
  }
  return planes;
}

GlobalId nearest_plane(const Box& box, double z) {
  GlobalId nearest = 0;
  for (GlobalId k = 1; k <= box.elements[2]; ++k) {
    if (std::abs(box.plane(2, k) - z) < std::abs(box.plane(2, nearest) - z)) nearest = k;
  }
  return nearest;
}

BoxMesh::Warp warp_of(Relief relief) {
  return [levels = std::make_shared<const Relief>(std::move(relief))](const Point& x) {
    auto above = levels->upper_bound(x.z);
    if (above == levels->begin()) ++above;
    if (above == levels->end()) --above;
    const auto below = std::prev(above);
    const double share = (x.z - below->first) / (above->first - below->first);
    return Point{x.x, x.y, (1 - share) * below->second(x) + share * above->second(x)};
  };
}

std::optional<Crossing> fit_relief(const Relief& relief, Box& box) {
  const auto& [bottom, lowest] = *relief.begin();
  box.relief = {HUGE_VAL, -HUGE_VAL};
  for (GlobalId vertex = 0; vertex < (box.elements[0] + 1) * (box.elements[1] + 1); ++vertex) {
    const auto [j, i] = std::div(vertex, box.elements[0] + 1);
    const Point x{box.plane(0, i), box.plane(1, j), 0};
    double z = lowest(x);
    box.relief[0] = std::min(box.relief[0], z - bottom);
    for (auto level = std::next(relief.begin()); level != relief.end(); ++level) {
      const double below = std::exchange(z, level->second(x));
      if (!(z > below)) return Crossing{x, level};
    }
    box.relief[1] = std::max(box.relief[1], z - relief.rbegin()->first);
  }
  return std::nullopt;
}

}  // namespace starsem::mesh
