#include "miniapp/waves/input/survey/points.hpp"

#include <fmt/format.h>

#include "mesh/blocks/locate.hpp"
#include "mesh/generators/globe.hpp"
#include "starsem/error.hpp"

namespace starsem::io {

void move_to(waves::Source& source, const Spot& spot) {
  source.position = spot.position;
  source.force = mesh::in_space(spot.axes, source.force);
  source.moment = mesh::in_space(spot.axes, source.moment);
}

Words PointList::keys_with(Words others) const {
  const Words own =
      input_.radius > 0 ? Words{"latitude", "longitude", "depth"} : Words{"position", "depth"};
  others.insert(others.end(), own.begin(), own.end());
  return others;
}

void PointList::add_on_globe(const Whereabouts& where) {
  const auto& [latitude, longitude, depth, place] = where;
  if (std::abs(latitude) > 90 || std::abs(longitude) > 360) {
    throw InputError(fmt::format(
        "{}: ({}, {}) is no latitude and longitude; give degrees, and the latitude first", place,
        latitude, longitude));
  }
  if (depth < 0 || depth > input_.radius) {
    throw InputError(
        fmt::format("{}: a depth of {} m is outside the globe; give one from 0 to {} m", place,
                    depth, input_.radius));
  }
  const mesh::Axes axes = mesh::compass(latitude, longitude);
  spots_.push_back({(input_.radius - depth) * axes.zeta, axes});
}

void PointList::add(const Section& section) {
  if (input_.radius > 0) {
    return add_on_globe({section["latitude"].number(), section["longitude"].number(),
                         section.get("depth", 0.0).number(), section.place()});
  }
  const std::optional<Entry> depth = section.find("depth");
  if (!depth) return spots_.push_back({point_of(section["position"])});
  const std::vector<Entry> plan = section["position"].list(2);
  buried_.push_back(spots_.size());
  spots_.push_back({{plan[0].number(), plan[1].number(), depth->number()}});
}

void PointList::add(const Section& section, const Whereabouts& where, double metres) {
  const bool is_depth = section.get("vertical", "depth").choice({"depth", "z"}) == 0;
  if (input_.radius > 0) {
    if (!is_depth) section["vertical"].refuse("a globe has depths only; leave it out");
    return add_on_globe({where.north, where.east, where.vertical * metres, where.place});
  }
  if (is_depth) buried_.push_back(spots_.size());
  spots_.push_back({project(where, input_.utm_zone) +
                    mesh::Point{0, 0, where.vertical * (is_depth ? metres : 1)}});
}

std::vector<Spot> PointList::resolve() const {
  std::vector<Spot> spots = spots_;
  if (buried_.empty()) return spots;
  const mesh::Mesh& mesh = *input_.problem.mesh;
  std::vector<mesh::Point> plan;
  plan.reserve(buried_.size());
  for (const std::size_t p : buried_) plan.push_back(spots[p].position);
  const std::vector<std::optional<double>> heights = mesh::surface_heights(mesh, plan);
  const double added = input_.stated_box ? input_.problem.pml.thickness.back() : 0;
  for (std::size_t i = 0; i < plan.size(); ++i)
    spots[buried_[i]].position.z = heights[i].value_or(mesh.bounds().high.z) - added - plan[i].z;
  return spots;
}

}  // namespace starsem::io
