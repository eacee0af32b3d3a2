#include "miniapp/io/case_points.hpp"

#include "mesh/locate.hpp"

namespace starsem::io {

void PointList::add(const Section& section) {
  const std::optional<Entry> depth = section.find("depth");
  if (!depth) return points_.push_back(point_of(section["position"]));
  const std::vector<Entry> plan = section["position"].list(2);
  buried_.push_back(points_.size());
  points_.push_back({plan[0].number(), plan[1].number(), depth->number()});
}

void PointList::add(const Section& section, const Whereabouts& where, double metres, int utm_zone) {
  const bool is_depth = section.get("vertical", "depth").choice({"depth", "z"}) == 0;
  if (is_depth) buried_.push_back(points_.size());
  points_.push_back(project(where, utm_zone) +
                    mesh::Point{0, 0, where.vertical * (is_depth ? metres : 1)});
}

std::vector<mesh::Point> PointList::resolve(const mesh::Mesh& mesh) const {
  std::vector<mesh::Point> points = points_;
  if (buried_.empty()) return points;
  std::vector<mesh::Point> plan;
  plan.reserve(buried_.size());
  for (const std::size_t p : buried_) plan.push_back(points[p]);
  const std::vector<std::optional<double>> heights = mesh::surface_heights(mesh, plan);
  for (std::size_t i = 0; i < plan.size(); ++i)
    points[buried_[i]].z = heights[i].value_or(mesh.bounds().high.z) - plan[i].z;
  return points;
}

}  // namespace starsem::io
