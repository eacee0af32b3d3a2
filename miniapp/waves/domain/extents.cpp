// The extents of a domain's arrays. A checkpoint has a row for each point of each element, in the
// order of the mesh; so a node has a row in each element that has it.
#include "miniapp/waves/domain/domain.hpp"

namespace starsem::waves {
namespace {

/// item(e, i) is the place in the array of item i of the rows of element e.
Extent in_rows(const Domain& domain, Extent extent, const char* prefix, const Group& group,
               std::size_t depth,
               const std::function<std::int64_t(std::size_t, std::size_t)>& item) {
  const std::size_t points = domain.basis.points_per_element();
  extent.prefix = prefix;
  extent.rows = domain.region.mesh->element_count() * points;
  extent.depth = depth;
  extent.for_each = [=, side = domain.basis.size(),
                     &block = domain.blocks[group.block]](const Extent::Visit& visit) {
    std::vector<std::int64_t> items(depth * points);
    for (std::size_t e = 0; e < group.size; ++e) {
      const mesh::Element& element = block.elements[group.first + e];
      for (std::size_t point = 0; point < points; ++point) {
        const std::size_t row = element.turn.old_place(static_cast<int>(point), side);
        for (std::size_t i = 0; i < items.size(); i += points) items[i + row] = item(e, i + point);
      }
      visit(element.id * points, items);
    }
  };
  return extent;
}

}  // namespace

Extent Domain::list(std::size_t block, std::size_t size) const {
  return {size, engine.place_of(block), block};
}

Extent Domain::list(const Group& group, std::size_t size) const {
  return {size, engine.place_of(group.block), group.index};
}

Extent Domain::at_nodes(Matter matter, std::size_t block) const {
  const mesh::NodeSubset& own = nodes[matter][block];
  const Group all{nullptr, 0, block, 0, blocks[block].elements.size(), false};
  return in_rows(*this, list(block, own.node_count), "node_", all, 1,
                 [&own, &cells = blocks[block]](std::size_t e, std::size_t point) {
                   return own.of_node[cells.nodes_of(e)[point]];
                 });
}

/// Only the layer's elements fill their rows. Which matters those touch in one block depends on the
/// blocks, so a table may be missing, but then it would have been all zeros.
Extent Domain::at_pml_nodes(std::size_t block, std::size_t size,
                            const std::function<std::int64_t(LocalId)>& item) const {
  const auto rows_of = [=, this](const Group& group) {
    return in_rows(*this, list(block, size), "node_", group, 1,
                   [=, this](std::size_t e, std::size_t point) {
                     return item(blocks[block].nodes_of(group.first + e)[point]);
                   });
  };
  Extent extent = rows_of({nullptr, 0, block, 0, 0, false});
  extent.is_optional = true;
  extent.for_each = [=, this](const Extent::Visit& visit) {
    for (const Group& group : std::ranges::equal_range(groups, block, {}, &Group::block)) {
      if (group.is_in_pml()) rows_of(group).for_each(visit);
    }
  };
  return extent;
}

Extent Domain::at_points(const Group& group) const {
  const std::size_t points = basis.points_per_element();
  return in_rows(*this, list(group, group.size * points), "point_", group, 1,
                 [=](std::size_t e, std::size_t point) { return e * points + point; });
}

Extent Domain::at_points(std::size_t block, std::span<const LocalId> elements) const {
  const std::size_t points = basis.points_per_element();
  const auto rows_of = [=, this](std::size_t i) {
    const Group alone{nullptr, 0, block, static_cast<std::size_t>(elements[i]), 1, false};
    return in_rows(*this, list(block, elements.size() * points), "point_", alone, 1,
                   [=](std::size_t /*e*/, std::size_t point) { return i * points + point; });
  };
  Extent extent = rows_of(0);
  extent.for_each = [=](const Extent::Visit& visit) {
    for (std::size_t i = 0; i < elements.size(); ++i) rows_of(i).for_each(visit);
  };
  return extent;
}

/// An element's rows hold its planes one after another, without their padding.
Extent Domain::in_planes(const Group& group, std::size_t planes) const {
  const std::size_t points = basis.points_per_element();
  const std::size_t plane = plane_size(basis.points_per_element());
  return in_rows(
      *this, list(group, group.size * planes * plane), "point_", group, planes,
      [=](std::size_t e, std::size_t i) { return (e * planes + i / points) * plane + i % points; });
}

}  // namespace starsem::waves
