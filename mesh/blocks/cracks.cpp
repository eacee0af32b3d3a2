#include "mesh/blocks/cracks.hpp"

#include <algorithm>

#include "mesh/blocks/locate.hpp"

namespace starsem::mesh {
namespace {

/// In (ξ, η, ζ): the widest gap that is put down to the rounding of a file's coordinates.
constexpr double closed_gap = 1e-4;

/// The corners and the centres of the outer faces.
struct Skin {
  struct Owner {
    GlobalId element;
    VertexId vertex;  ///< −1 for a centre
  };

  explicit Skin(const ListedMesh& mesh) {
    const Listing& listing = mesh.listing();
    std::vector<bool> is_listed(listing.vertices.size());
    for (GlobalId id = 0; id < mesh.element_count(); ++id) {
      const Element element = mesh.element(id);
      for (int face = 0; face < 6; ++face) {
        if (element.boundary[face] == no_boundary) continue;
        points.push_back(element.position(face_centre(face)));
        owners.push_back({id, -1});
        for (int corner = 0; corner < 8; ++corner) {
          const VertexId vertex = listing.cells[id].corners[corner];
          if ((corner >> face / 2 & 1) != face % 2 || is_listed[vertex]) continue;
          is_listed[vertex] = true;
          points.push_back(listing.vertices[vertex]);
          owners.push_back({id, vertex});
        }
      }
    }
  }

  std::vector<Point> points;
  std::vector<Owner> owners;
};

}  // namespace

std::optional<Crack> find_crack(const ListedMesh& mesh) {
  const Skin skin(mesh);
  std::optional<Crack> crack;
  for_each_near(mesh, skin.points, [&](const Element& element, std::size_t p) {
    const auto [owner, vertex] = skin.owners[p];
    if (crack || owner == element.id ||
        std::ranges::count(mesh.listing().cells[element.id].corners, vertex) > 0)
      return;
    if (reference_coordinates(element, skin.points[p], closed_gap))
      crack = {owner, element.id, skin.points[p]};
  });
  return crack;
}

}  // namespace starsem::mesh
