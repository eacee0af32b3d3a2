// Finds the elements that hold given points, and interpolates within them.
#pragma once

#include <optional>

#include "mesh/blocks/block.hpp"

namespace starsem::mesh {

struct Location {
  GlobalId precedence;         ///< by the kind of element, and then its id
  std::size_t block, element;  ///< positions in the lists that were searched
  Point reference;             ///< (ξ, η, ζ)
};

/// Its (ξ, η, ζ).
inline Point face_centre(int face) {
  Point r{};
  r[face / 2] = face % 2 == 0 ? -1 : 1;
  return r;
}

/// How far from ±1 the rounding of coordinates may leave a point that lies on a face.
inline constexpr double face_tolerance = 5e-6;

/// (ξ, η, ζ) of a position, if the element holds it.
std::optional<Point> reference_coordinates(const Element& element, const Point& position,
                                           double tolerance = face_tolerance);

/// Calls visit(element, point) for the elements of a whole mesh, with each point that one may hold.
void for_each_near(const Mesh& mesh, std::span<const Point> points,
                   const std::function<void(const Element&, std::size_t)>& visit);

/// For each point, the element of lowest precedence that holds it, if these blocks have one.
std::vector<std::optional<Location>> locate(std::span<const Block> blocks,
                                            std::span<const Point> points);

/// The same in a whole mesh, of which it gives the kind of element.
std::vector<std::optional<std::uint8_t>> kinds_at(const Mesh& mesh, const Classifier& classify,
                                                  std::span<const Point> points);

/// For each point, the highest z of the mesh at its x and y, if the mesh is there.
std::vector<std::optional<double>> surface_heights(const Mesh& mesh, std::span<const Point> points);

/// One basis function of an element, and its gradient, at some position.
struct ShapeFunction {
  double value;
  Point gradient;
};

/// The basis function of each point of an element, at (ξ, η, ζ).
std::vector<ShapeFunction> shape_functions(const Basis<double>& basis, const Element& element,
                                           const Point& reference);

}  // namespace starsem::mesh
