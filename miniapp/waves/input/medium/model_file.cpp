#include "miniapp/waves/input/medium/model_file.hpp"

#include <boost/crc.hpp>
#include <fmt/format.h>

#include <algorithm>

#include "mesh/blocks/locate.hpp"
#include "mesh/geometry/gll.hpp"
#include "miniapp/io/files/hdf5.hpp"
#include "miniapp/io/files/text_file.hpp"
#include "miniapp/io/parallel/pages.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

using mesh::GlobalId;
using mesh::IdRange;
using mesh::Point;

constexpr GlobalId elements_per_page = 16;
constexpr GlobalId elements_at_once = 64 * elements_per_page;
constexpr std::array datasets{"density", "vp", "vs"};
constexpr std::array losses{"q", "qp", "qs", "qmu", "qkappa", "q_p", "q_s", "q_mu", "q_kappa"};
constexpr std::string_view same_mesh =
    "use the mesh that it was made for; if that was a box with layers, list their limits in "
    "mesh.levels";

template <class Read>
auto as_input(const Read& read) {
  try {
    return read();
  } catch (const std::runtime_error& error) {
    throw InputError(error.what());
  }
}

class ModelFile {
 public:
  ModelFile(const Path& path, const waves::Problem& problem)
      : path_(path), mesh_(problem.mesh), basis_(mesh::gll_basis(problem.degree)) {
    const std::size_t rows = mesh_->element_count() * points_;
    for (const char* name : datasets) {
      if (file_.has(name) && file_.shape(name) == std::array<std::size_t, 2>{rows, 1}) continue;
      throw InputError(fmt::format(
          "{}: needs a dataset '{}' of {} numbers, one for each point of this mesh and degree; {}",
          path.string(), name, rows, same_mesh));
    }
    if (file_.has("coordinates") &&
        file_.shape("coordinates") != std::array<std::size_t, 2>{rows, 3})
      throw InputError(path.string() + ": 'coordinates' needs x, y and z in each row of the model");
    for (const std::string& name : file_.table_names()) {
      if (std::ranges::count(losses, lower_case(name)) == 0) continue;
      throw InputError(
          fmt::format("{}: its dataset '{}' would not be used; remove it, and give the material "
                      "q_mu and q_kappa",
                      path.string(), name));
    }
  }

  /// Reads and checks this rank's share of the pages. Returns the sum of their checksums.
  std::uint32_t check_share(const Readers& readers, std::uint32_t seed) {
    const IdRange share = readers.share_of(page_count_);
    const GlobalId end = ids_of(share.end - 1).end;
    std::uint32_t sum = 0;
    for (GlobalId first = share.first * elements_per_page; first < end; first += elements_at_once) {
      const IdRange ids{first, std::min(end, first + elements_at_once)};
      if (file_.has("coordinates")) require_same_points(ids);
      const Values all = read(ids);
      for (GlobalId page = first / elements_per_page; page * elements_per_page < ids.end; ++page) {
        boost::crc_32_type crc(seed + static_cast<std::uint32_t>(page));
        Values own;
        for (std::size_t v = 0; v < own.size(); ++v) {
          const auto part = std::span(all[v]).subspan((ids_of(page).first - first) * points_,
                                                      ids_of(page).size() * points_);
          own[v].assign(part.begin(), part.end());
          crc.process_bytes(part.data(), part.size_bytes());
        }
        sum += crc.checksum();
        pages_.put(page, std::move(own));
      }
    }
    return sum;
  }

  void forget() { pages_.forget(); }

  /// Between the points, that of the nearest: a polynomial could overshoot to what is unphysical.
  waves::Medium at(const mesh::Element& element, const Point& x) const {
    const Point r =
        element.turn.old_coordinates(mesh::reference_coordinates(element, x).value_or(Point{}));
    const auto& [density, vp, vs] = pages_[element.id / elements_per_page];
    const std::size_t row =
        element.id % elements_per_page * points_ + mesh::nearest_point(basis_, r);
    return waves::Medium::from_speeds(density[row], vp[row], vs[row]);
  }

 private:
  /// Some rows of the datasets.
  using Values = std::array<std::vector<double>, 3>;

  IdRange ids_of(GlobalId page) const {
    return {page * elements_per_page,
            std::min(mesh_->element_count(), (page + 1) * elements_per_page)};
  }

  std::vector<double> rows_of(const char* name, IdRange ids) const {
    return file_.read_rows<double>(name, ids.first * points_, ids.size() * points_);
  }

  /// Compares the first and the last point of each element.
  void require_same_points(IdRange ids) const {
    const std::vector<double> rows = rows_of("coordinates", ids);
    for (GlobalId id = ids.first; id < ids.end; ++id) {
      const mesh::Element element = mesh_->element(id);
      for (const auto& [point, side] : {std::pair{std::size_t{0}, -1.0}, {points_ - 1, 1.0}}) {
        const double* row = &rows[3 * ((id - ids.first) * points_ + point)];
        const Point x = element.position({side, side, side});
        const double slack = 1e-3 * mesh::length(element.reach()) + 1e-7 * mesh::length(x);
        if (mesh::length(Point{row[0], row[1], row[2]} - x) <= slack) continue;
        throw InputError(fmt::format(
            "{}: row {} is at ({}, {}, {}), but in this mesh at ({}, {}, {}); {}", path_.string(),
            id * points_ + point, row[0], row[1], row[2], x.x, x.y, x.z, same_mesh));
      }
    }
  }

  Values read(IdRange ids) const {
    Values values;
    for (std::size_t v = 0; v < values.size(); ++v) values[v] = rows_of(datasets[v], ids);
    const auto& [density, vp, vs] = values;
    for (std::size_t row = 0; row < vs.size(); ++row) {
      const bool is_mixed = (vs[row] == 0) != (vs[row - row % points_] == 0);
      const bool is_physical =
          density[row] > 0 && vs[row] >= 0 && vs[row] < std::sqrt(0.75) * vp[row];
      if (is_physical && !is_mixed && std::isfinite(density[row] * vp[row])) continue;
      const Point x = mesh_->element(ids.first + static_cast<GlobalId>(row / points_)).centre();
      throw InputError(fmt::format(
          "{}: row {}, in the element at ({}, {}, {}), has density {}, vp {} and vs {}. The first "
          "two must be above 0, and vs below 0.866 vp, and 0 in all of an element or none",
          path_.string(), ids.first * points_ + row, x.x, x.y, x.z, density[row], vp[row],
          vs[row]));
    }
    return values;
  }

  Path path_;
  std::shared_ptr<const mesh::Mesh> mesh_;
  Basis<double> basis_;
  Hdf5File file_{path_, Hdf5File::Mode::read};
  std::size_t points_ = basis_.points_per_element();
  GlobalId page_count_ = (mesh_->element_count() + elements_per_page - 1) / elements_per_page;
  Pages<Values> pages_{static_cast<std::size_t>(page_count_), [this](std::size_t page) {
                         return as_input([&] { return read(ids_of(static_cast<GlobalId>(page))); });
                       }};
};

}  // namespace

waves::Model read_model_file(const Path& path, Reading& input) {
  const auto file = as_input([&] { return std::make_shared<ModelFile>(path, input.problem); });
  InputFiles::note(path, {});
  input.own_digest +=
      as_input([&] { return file->check_share(input.readers, input.files.digest); });
  input.forgetters.emplace_back([file] { file->forget(); });
  return [file](const mesh::Element& element, const Point& x) { return file->at(element, x); };
}

}  // namespace starsem::io
