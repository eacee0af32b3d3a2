#include "miniapp/waves/output/point_file.hpp"

#include <numeric>
#include <unordered_map>

#include "mesh/geometry/quadrature.hpp"
#include "miniapp/io/files/xdmf.hpp"
#include "miniapp/io/parallel/shared_tables.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

constexpr int point_format = 1;
constexpr const char* faces_table = "faces";

const PointFile::Columns model_columns{{"density"}, {"vp"}, {"vs"}};

/// The elements on a boundary, in the order that their blocks would have them in if none were
/// aligned.
std::vector<ElementSlot> outer_slots(const waves::Domain& domain) {
  std::vector<ElementSlot> slots = element_slots(domain.blocks);
  std::erase_if(slots, [&](const ElementSlot& slot) {
    return std::ranges::max(domain.blocks[slot.block].elements[slot.element].boundary) ==
           mesh::no_boundary;
  });
  if (domain.region.mesh->is_aligned()) return slots;
  std::ranges::sort(slots, {}, [&](const ElementSlot& slot) {
    const mesh::Block& block = domain.blocks[slot.block];
    return std::tuple(slot.block, slot.element >= block.rim_size, block.kinds[slot.element],
                      slot.id);
  });
  return slots;
}

/// Numbers the faces block by block, and returns how many the mesh has.
std::size_t list_faces(const waves::Domain& domain, const std::set<int>& boundaries,
                       std::vector<ElementSlot>& own) {
  const waves::Region& problem = domain.region;
  std::vector<double> counts(domain.dealing.blocks);
  for (const ElementSlot& slot : outer_slots(domain)) {
    const mesh::Element& element = domain.blocks[slot.block].elements[slot.element];
    std::array faces{0, 1, 2, 3, 4, 5};
    std::ranges::sort(faces, {}, [&](int face) { return element.turn.old_face(face); });
    for (const int face : faces) {
      const int boundary = element.boundary[face];
      const waves::Boundary* condition = problem.boundary_at(boundary);
      const bool is_free = condition == nullptr ? boundary != mesh::no_boundary
                                                : !condition->damping && !condition->holds_solid;
      if (boundaries.empty() ? !is_free : !boundaries.contains(boundary)) continue;
      own.push_back(
          {std::llround(counts[domain.blocks[slot.block].id]++), slot.block, slot.element, face});
    }
  }
  counts = domain.engine.world().sum(counts);
  std::inclusive_scan(counts.begin(), counts.end(), counts.begin());
  for (ElementSlot& slot : own) {
    if (const int id = domain.blocks[slot.block].id; id > 0)
      slot.id += std::llround(counts[id - 1]);
  }
  return std::llround(counts.back());
}

}  // namespace

/// Viewers get each patch as small hexahedra or quadrilaterals between its points.
PointFile::PointFile(const waves::Domain& domain, Extent extent, Path path,
                     const std::set<int>& boundaries)
    : domain_(domain), path_(std::move(path)) {
  const std::size_t degree = domain.region.degree;
  const bool is_volume = extent == Extent::volume;
  corners_ = is_volume ? 8 : 4;
  patch_points_ = (degree + 1) * (degree + 1) * (is_volume ? degree + 1 : 1);
  patch_cells_ = degree * degree * (is_volume ? degree : 1);
  if (is_volume) own_ = element_slots(domain.blocks);
  patches_ = is_volume ? domain.region.mesh->element_count() : list_faces(domain, boundaries, own_);
  std::ranges::sort(own_, {}, &ElementSlot::id);
}

std::vector<int> PointFile::points_of(const ElementSlot& slot) const {
  const int n = domain_.basis.size();
  const mesh::Turn turn = domain_.blocks[slot.block].elements[slot.element].turn;
  std::vector<int> points(slot.face < 0 ? n * n * n : n * n);
  std::iota(points.begin(), points.end(), 0);
  if (slot.face >= 0) {
    const int stride = std::array{1, n, n * n}[slot.face / 2];
    for (int& point : points)
      point = point % stride + stride * (slot.face % 2 * (n - 1) + n * (point / stride));
  }
  if (turn == mesh::Turn()) return points;
  std::vector<int> by_old_place(domain_.basis.points_per_element(), -1);
  for (const int point : points) by_old_place[turn.old_place(point, n)] = point;
  std::erase(by_old_place, -1);
  return by_old_place;
}

void PointFile::create(const Columns& columns, const std::vector<Frame>& frames) const {
  Columns fixed{{"coordinates", 3}, {"weights"}};
  fixed.insert(fixed.end(), model_columns.begin(), model_columns.end());
  domain_.engine.world().on_root([&] {
    const std::size_t rows = patches_ * patch_points_;
    Hdf5File file(path_, Hdf5File::Mode::create_plain);
    file.set_attribute("format", point_format);
    file.set_attribute("degree", domain_.region.degree);
    file.create_table<std::int64_t>("cells", patches_ * patch_cells_, corners_);
    for (const auto& [name, components] : fixed) file.create_table<double>(name, rows, components);
    for (const auto& [name, components] : columns) {
      if (frames.empty()) file.create_table<double>(name, rows, components);
      for (const Frame& frame : frames)
        file.create_table<float>(name + frame.suffix, rows, components);
    }
    file.flush();
  });
  write_cells();
  write(fixed, [&](const ElementSlot& slot) {
    const mesh::Element& element = domain_.blocks[slot.block].elements[slot.element];
    std::vector<double> values;
    mesh::for_each_volume_point(
        domain_.basis, element, [&](int point, const mesh::Point& x, double volume) {
          const waves::Medium medium = domain_.medium(slot.block, slot.element, point, x);
          values.insert(values.end(),
                        {x.x, x.y, x.z, volume, medium.density, medium.vp(), medium.vs()});
        });
    if (slot.face < 0) return values;
    mesh::for_each_face_point(domain_.basis, element, slot.face,
                              [&](int point, const mesh::Point& /*x*/, const mesh::Point& area) {
                                values[7 * point + 3] = mesh::length(area);
                              });
    return values;
  });
}

void PointFile::write_cells() const {
  const std::size_t degree = domain_.region.degree;
  const std::size_t n = degree + 1;
  const TableLayout table{"cells", patches_ * patch_cells_, corners_, TableLayout::Type::int64};
  write_tables(domain_.engine.world(), path_, [&](const RowSink& sink) {
    for_each_run(own_, [&](std::size_t first_slot, std::size_t end) {
      const auto run = std::span(own_).subspan(first_slot, end - first_slot);
      std::vector<double> cells;
      for (std::size_t cell = 0; cell < run.size() * patch_cells_; ++cell) {
        const std::size_t c = cell % patch_cells_;
        const std::size_t first = (run[0].id + cell / patch_cells_) * patch_points_ + c % degree +
                                  n * (c / degree % degree + n * (c / degree / degree));
        for (std::size_t corner = 0; corner < corners_; ++corner) {
          const std::size_t point =
              first + std::array<std::size_t, 4>{0, 1, n + 1, n}[corner % 4] + corner / 4 * n * n;
          cells.push_back(static_cast<double>(point));
        }
      }
      sink(table, run[0].id * patch_cells_, cells);
    });
  });
}

mesh::GlobalId PointFile::face_number(const ElementSlot& slot) const {
  const mesh::Element& element = domain_.blocks[slot.block].elements[slot.element];
  return 6 * element.id + element.turn.old_face(slot.face);
}

void PointFile::note_faces() const {
  const TableLayout table{faces_table, patches_, 1, TableLayout::Type::int64};
  write_tables(domain_.engine.world(), path_, [&](const RowSink& sink) {
    for (const ElementSlot& slot : own_)
      sink(table, slot.id, std::array{static_cast<double>(face_number(slot))});
  });
}

/// The first release noted none.
void PointFile::follow_noted_faces() {
  domain_.engine.world().together([&] {
    const Hdf5File file(path_, Hdf5File::Mode::read);
    if (!file.has(faces_table)) return;
    std::unordered_map<mesh::GlobalId, ElementSlot*> unplaced;
    for (ElementSlot& slot : own_) unplaced[face_number(slot)] = &slot;
    for (mesh::GlobalId patch = 0;
         const auto face : file.read_rows<std::int64_t>(faces_table, 0, patches_)) {
      if (const auto found = unplaced.extract(face)) found.mapped()->id = patch;
      ++patch;
    }
    if (!unplaced.empty())
      throw InputError(path_.string() + ": lacks faces of this mesh; start again with --overwrite");
    std::ranges::sort(own_, {}, &ElementSlot::id);
  });
}

void PointFile::write(const Columns& columns, const Values& values) const {
  const auto rows = [&](std::size_t patch) {
    const std::vector<double> all = values(own_[patch]);
    const std::size_t width = all.size() / domain_.basis.points_per_element();
    std::vector<double> chosen;
    for (const int point : points_of(own_[patch]))
      std::ranges::copy(std::span(all).subspan(point * width, width), std::back_inserter(chosen));
    return chosen;
  };
  write_rows(columns, rows, "");
}

void PointFile::write_rows(const Columns& columns, const Rows& rows,
                           const std::string& suffix) const {
  std::vector<TableLayout> layouts;
  layouts.reserve(columns.size());
  for (const auto& [name, components] : columns) {
    layouts.push_back({name + suffix, patches_ * patch_points_,
                       static_cast<std::size_t>(components),
                       suffix.empty() ? TableLayout::Type::fp64 : TableLayout::Type::fp32});
  }
  write_tables(domain_.engine.world(), path_, [&](const RowSink& sink) {
    std::vector<std::vector<double>> tables(columns.size());
    for_each_run(own_, [&](std::size_t first, std::size_t end) {
      for (std::size_t c = 0; c < columns.size(); ++c)
        tables[c].resize((end - first) * patch_points_ * layouts[c].columns);
      const auto fill = [&](std::size_t patch) {
        const std::vector<double> numbers = rows(first + patch);
        const double* next = numbers.data();
        for (std::size_t row = patch * patch_points_; row < (patch + 1) * patch_points_; ++row) {
          for (std::size_t c = 0; c < columns.size(); ++c) {
            for (std::size_t i = 0; i < layouts[c].columns; ++i)
              tables[c][row * layouts[c].columns + i] = *next++;
          }
        }
      };
      mesh::for_each_in_parallel(end - first, fill, /*least_worth_a_thread=*/64);
      for (std::size_t c = 0; c < columns.size(); ++c)
        sink(layouts[c], own_[first].id * patch_points_, tables[c]);
    });
  });
}

std::string PointFile::index(const Path& name, const Columns& columns,
                             const std::vector<Frame>& frames) const {
  using Role = XdmfTable::Role;
  const std::size_t points = patches_ * patch_points_;
  const auto with = [&](XdmfGrid grid, const Columns& more, int bytes, const std::string& suffix) {
    for (const auto& [column, width] : more)
      grid.push_back(
          {column, Role::on_points, points, static_cast<std::size_t>(width), bytes, suffix});
    return grid;
  };
  const XdmfGrid fixed = with({{"cells", Role::cells, patches_ * patch_cells_, corners_},
                               {"coordinates", Role::coordinates, points, 3}},
                              model_columns, 8, "");
  if (frames.empty()) return xdmf_text(name, {with(fixed, columns, 8, "")});
  std::vector<XdmfGrid> grids;
  std::vector<double> times;
  for (const auto& [time, suffix] : frames) {
    grids.push_back(with(fixed, columns, 4, suffix));
    times.push_back(time);
  }
  return xdmf_text(name, grids, times);
}

}  // namespace starsem::io
