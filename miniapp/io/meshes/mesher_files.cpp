#include "miniapp/io/meshes/mesher_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>
#include <set>
#include <utility>

#include "mesh/generators/levels.hpp"
#include "miniapp/io/tables/survey_files.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

using mesh::GlobalId;

constexpr int max_doublings = 9;
constexpr int max_rows = 10'000;

const std::vector<ParFileKeys>& mesher_keys() {
  static const std::vector<ParFileKeys> keys{
      {Treatment::honoured,
       {"LATITUDE_MIN", "LATITUDE_MAX", "LONGITUDE_MIN", "LONGITUDE_MAX", "DEPTH_BLOCK_KM",
        "UTM_PROJECTION_ZONE", "SUPPRESS_UTM_PROJECTION", "INTERFACES_FILE", "CAVITY_FILE",
        "NEX_XI", "NEX_ETA", "NMATERIALS", "NREGIONS"}},
      {Treatment::honoured,
       {"USE_REGULAR_MESH", "NDOUBLINGS", "NZ_DOUBLING_1", "NZ_DOUBLING_2", "NZ_DOUBLING_3",
        "NZ_DOUBLING_4", "NZ_DOUBLING_5", "NZ_DOUBLING_6", "NZ_DOUBLING_7", "NZ_DOUBLING_8",
        "NZ_DOUBLING_9"}},
      {Treatment::honoured, {"THICKNESS_OF_X_PML", "THICKNESS_OF_Y_PML", "THICKNESS_OF_Z_PML"}},
      {Treatment::harmless,
       {"NPROC_XI", "NPROC_ETA", "CREATE_ABAQUS_FILES", "CREATE_DX_FILES", "CREATE_VTK_FILES",
        "SAVE_MESH_AS_CUBIT", "LOCAL_PATH"}}};
  return keys;
}

class MesherSettings : public ParFile {
 public:
  explicit MesherSettings(const Path& folder)
      : ParFile(mesher_settings_in(folder), mesher_keys()), path_(mesher_settings_in(folder)) {}

  GlobalId count(std::string_view key, GlobalId lowest, GlobalId highest) const {
    const double value = number(key);
    if (value != std::floor(value) || value < static_cast<double>(lowest) ||
        value > static_cast<double>(highest))
      refuse(key, fmt::format("must be a whole number from {} to {}", lowest, highest));
    return static_cast<GlobalId>(value);
  }

  /// A switch that must be there, because neither of its values is a safe guess.
  bool is_stated_on(std::string_view key) const {
    if (!has(key)) refuse(key, "must be there, as .true. or .false.");
    return is_on(key);
  }

  int utm_zone() const {
    const auto zone = static_cast<int>(count("UTM_PROJECTION_ZONE", -60, 60));
    if (zone == 0) refuse("UTM_PROJECTION_ZONE", "must be from 1 to 60, or negative in the south");
    return zone;
  }

  /// Goes through the lines that follow a key, which counts them. Any more are skipped.
  void for_each_row(std::string_view key, const std::function<void(const TextFile&)>& visit) const {
    GlobalId rows = count(key, 1, max_rows);
    TextFile file(path_, max_list_bytes, ",=");
    while (file.next() && lower_case(file.words()[0]) != lower_case(key)) {
    }
    for (; rows > 0; --rows) {
      if (!file.next() || file.line().find('=') != std::string_view::npos)
        refuse(key, "fewer lines than that follow it; correct the count");
      visit(file);
    }
  }

 private:
  Path path_;
};

mesh::Box read_extent(const MesherSettings& given) {
  const int zone = given.is_stated_on("SUPPRESS_UTM_PROJECTION") ? 0 : given.utm_zone();
  const auto corner = [&](const std::string& end) {
    const std::string north = "LATITUDE_" + end;
    const mesh::Point x = project(
        {given.number(north), given.number("LONGITUDE_" + end), 0, given.place(north)}, zone);
    if (!(mesh::length(x) <= max_coordinate))
      given.refuse(north, fmt::format("this corner is not within {:g} m", max_coordinate));
    return x;
  };
  mesh::Box box{corner("MIN"), corner("MAX") - corner("MIN")};
  for (const int axis : {0, 1}) {
    if (box.size[axis] <= 0) {
      given.refuse(axis == 0 ? "LONGITUDE_MAX" : "LATITUDE_MAX",
                   "must give a larger coordinate than the minimum does");
    }
    box.elements[axis] = given.count(axis == 0 ? "NEX_XI" : "NEX_ETA", 1, mesh::max_layered_side);
  }
  if (box.elements[0] * box.elements[1] > mesh::max_relief_columns)
    given.refuse("NEX_ETA",
                 fmt::format("the limit is {} columns of elements", mesh::max_relief_columns));
  return box;
}

/// NZ_DOUBLING is the upper of a doubling's two layers, counted from 1, and so the plane over it.
std::vector<GlobalId> read_doublings(const MesherSettings& given, const mesh::GridIndex& counts) {
  std::vector<GlobalId> planes;
  if (given.is_stated_on("USE_REGULAR_MESH")) return planes;
  const GlobalId doublings = given.count("NDOUBLINGS", 1, max_doublings);
  for (GlobalId d = 1; d <= doublings; ++d) {
    const std::string key = fmt::format("NZ_DOUBLING_{}", d);
    const GlobalId plane = given.count(key, 2, counts[2]);
    if (std::ranges::any_of(planes, [&](GlobalId other) { return std::abs(other - plane) < 2; }))
      given.refuse(key, "a doubling takes two layers, so keep it two or more from the others");
    planes.push_back(plane);
  }
  for (const int axis : {0, 1}) {
    if (counts[axis] % (1 << doublings) == 0) continue;
    given.refuse(axis == 0 ? "NEX_XI" : "NEX_ETA",
                 fmt::format("with these doublings it must be a multiple of {}", 1 << doublings));
  }
  return planes;
}

std::int64_t material_number(const TextFile& file, std::size_t word) {
  return file.integer(word, -max_label, max_label);
}

/// A last element of −1 stands for the last of the mesh.
std::vector<mesh::LayeredBox::Region> read_regions(const MesherSettings& given,
                                                   const mesh::GridIndex& counts) {
  std::set<std::int64_t> materials;
  given.for_each_row("NMATERIALS",
                     [&](const TextFile& file) { materials.insert(material_number(file, 0)); });
  std::vector<mesh::LayeredBox::Region> regions;
  given.for_each_row("NREGIONS", [&](const TextFile& file) {
    file.require_columns(7, "a region's first and last element along x, y and z, and its material");
    mesh::GridRange cells{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const GlobalId first = file.integer(2 * axis, 1, counts[axis]);
      const bool is_to_end = axis < 2 && file.number(2 * axis + 1) == -1;
      cells.low[axis] = first - 1;
      cells.high[axis] = is_to_end ? counts[axis] : file.integer(2 * axis + 1, first, counts[axis]);
    }
    if (!materials.contains(material_number(file, 6)))
      file.refuse("no material after NMATERIALS has that number");
    regions.push_back({cells, std::to_string(material_number(file, 6))});
  });
  return regions;
}

/// SPECFEM3D skips the line before the count, and that after it, whatever they hold.
std::vector<mesh::Bounds> read_cavities(const Path& path) {
  TextFile file(path, max_list_bytes, ",");
  const auto next_numbers = [&](std::string_view what) {
    file.require_line(0, what);
    if (!number_in(file.words()[0])) file.require_line(0, what);
  };
  next_numbers("the number of cavities");
  std::vector<mesh::Bounds> cavities(file.integer(0, 0, max_rows));
  for (auto& [low, high] : cavities) {
    constexpr const char* columns = "a cavity's least and largest x, y and z";
    next_numbers(columns);
    file.require_columns(6, columns);
    low = {file.number(0), file.number(2), file.number(4)};
    high = {file.number(1), file.number(3), file.number(5)};
    if (!mesh::Bounds{low, high}.holds(low)) file.refuse("put the least x, y and z first");
  }
  return cavities;
}

}  // namespace

bool has_mesher_files(const Path& folder) {
  std::error_code unreadable;
  return std::filesystem::exists(mesher_settings_in(folder), unreadable) &&
         !std::filesystem::exists(folder / "mesh_file", unreadable);
}

mesh::LayeredBox read_mesher_files(const Path& folder) {
  const MesherSettings given(folder);
  mesh::LayeredBox plan{mesher_settings_in(folder).string(), read_extent(given)};
  const double depth = 1000 * std::abs(given.number("DEPTH_BLOCK_KM"));
  if (depth > max_coordinate)
    given.refuse("DEPTH_BLOCK_KM", fmt::format("is not within {:g} m", max_coordinate));
  const std::string interfaces = given.text("INTERFACES_FILE", "");
  if (interfaces.empty()) given.refuse("INTERFACES_FILE", "must be there, and name a file");
  read_interfaces(folder / interfaces, folder, -depth, [&] { return given.utm_zone(); }, plan);
  plan.coarsenings = read_doublings(given, plan.box.elements);
  plan.doubling = mesh::Doubling::in_bricks;
  plan.regions = read_regions(given, plan.box.elements);
  // A name such as no_cavity.dat, of a file that is not there, is how SPECFEM3D asks for none.
  std::error_code unreadable;
  const Path cavities = folder / given.text("CAVITY_FILE", "");
  if (std::filesystem::is_regular_file(cavities, unreadable))
    plan.cavities = read_cavities(cavities);
  return plan;
}

/// Each keeps its line, for messages.
TextFile mesher_materials(const Path& folder) {
  std::string text;
  std::size_t line = 1;
  MesherSettings(folder).for_each_row("NMATERIALS", [&](const TextFile& file) {
    std::vector<std::string_view> words = file.words();
    const bool is_gridded = material_number(file, 0) < 0;
    const std::size_t columns = is_gridded ? 6 : words.size() == 17 ? 17 : 8;
    // A name may follow the numbers.
    while (words.size() > columns && !number_in(words.back())) words.pop_back();
    if (words.size() != columns)
      file.require_words(
          columns,
          is_gridded
              ? "a negative number, 'tomography', the domain's name, a file, 0 and the domain"
              : "a material's number, density, vp, vs, Q_kappa, Q_mu, anisotropy and domain");
    text.append(file.line_number() - std::exchange(line, file.line_number()), '\n');
    text += fmt::format("{} {}", words.back(), fmt::join(words.begin(), words.end() - 1, " "));
  });
  return {mesher_settings_in(folder), std::move(text), ""};
}

/// With UTM, all three are in degrees of a great circle.
mesh::Point mesher_pml_thickness(const Path& folder) {
  const MesherSettings given(folder);
  const double unit = given.is_on("SUPPRESS_UTM_PROJECTION") ? 1 : 6371e3 * std::numbers::pi / 180;
  mesh::Point thickness{};
  for (int axis = 0; axis < 3; ++axis) {
    const std::string key = fmt::format("THICKNESS_OF_{}_PML", "XYZ"[axis]);
    thickness[axis] = unit * given.number(key);
    if (thickness[axis] < 0) given.refuse(key, "must not be negative");
  }
  return thickness;
}

}  // namespace starsem::io
