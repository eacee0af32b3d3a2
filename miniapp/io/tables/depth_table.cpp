#include "miniapp/io/tables/depth_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "miniapp/io/files/text_file.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

constexpr std::size_t max_table_bytes = 16 << 20;
constexpr std::size_t max_table_layers = 200;

/// A row with commas or semicolons has no numbers either, but it does not start with a letter.
bool names_boundary(const TextFile& file) {
  const auto is_number = [](std::string_view word) { return number_in(word).has_value(); };
  return std::isalpha(static_cast<unsigned char>(file.line()[0])) != 0 &&
         std::ranges::none_of(file.words(), is_number);
}

DepthRow read_depth_row(const TextFile& file, bool wants_q) {
  const bool has_q = file.words().size() > 4;
  file.require_words(has_q ? 6 : 4, "a depth, vp, vs and the density, and maybe Qp and Qs");
  DepthRow row{
      1e3 * file.number(0), 1e3 * file.number(1), 1e3 * file.number(2), 1e3 * file.number(3), 0, 0};
  if (row.depth > 1e9 || row.vp < 10 || row.vp > 1e5 || row.density < 1 || row.density > 1e5)
    file.refuse("is out of range; give the depth in km, speeds in km/s and the density in g/cm3");
  if (row.vs != 0 && (row.vs < 10 || 4 * row.vs * row.vs >= 3 * row.vp * row.vp))
    file.refuse("vs must be 0, or from 0.01 km/s to below 0.866 vp; vp comes first");
  if (!has_q || !wants_q || row.vs == 0) return row;
  if (file.number(4) < 2 || file.number(5) < 2)
    file.refuse("a solid's Qp and Qs must be 2 or more");
  row.loss_p = 1 / file.number(4);
  row.loss_s = 1 / file.number(5);
  return row;
}

}  // namespace

std::vector<std::vector<DepthRow>> read_depth_table(const Path& path, bool wants_q) {
  TextFile file(path, max_table_bytes);
  const std::size_t heading = lower_case(path.extension().string()) == ".tvel" ? 2 : 0;
  std::vector<std::vector<DepthRow>> layers;
  std::size_t columns = 0;
  while (file.next()) {
    if (file.line_number() <= heading || names_boundary(file)) continue;
    const DepthRow row = read_depth_row(file, wants_q);
    if (layers.empty()) {
      if (row.depth != 0) file.refuse("the first depth must be 0; list them from the surface down");
      columns = file.words().size();
      layers.push_back({row});
      continue;
    }
    if (file.words().size() != columns) file.refuse("give Qp and Qs on every line, or on none");
    const DepthRow above = layers.back().back();
    if (row.depth < above.depth) file.refuse("is above the line before; list depths in order");
    if (row.depth > above.depth) {
      if ((row.vs == 0) != (above.vs == 0))
        file.refuse("a fluid meets a solid here; give the boundary's depth twice, once for each");
      layers.back().push_back(row);
    } else if (layers.back().size() == 1) {
      file.refuse("the layer above has no thickness; remove a line");
    } else if (layers.size() == max_table_layers) {
      file.refuse(fmt::format("the limit is {} layers", max_table_layers));
    } else {
      layers.push_back({row});
    }
  }
  if (layers.empty() || layers.back().size() == 1)
    throw InputError(path.string() + ": must go on down to the centre of the planet");
  return layers;
}

}  // namespace starsem::io
