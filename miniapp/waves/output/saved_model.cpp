#include "miniapp/waves/output/saved_model.hpp"

#include <algorithm>
#include <cctype>

#include "miniapp/io/folder/output_folder.hpp"
#include "miniapp/waves/output/point_file.hpp"
#include "starsem/error.hpp"

namespace starsem::io {

void write_model(const waves::Domain& domain, const Path& path,
                 const std::map<std::string, View<const double>>& more) {
  const std::set<std::string> taken{"", "cells", "coordinates", "weights", "density", "vp", "vs"};
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (index_of(path) == path) throw InputError(path.string() + ": give it the ending .h5");
  PointFile::Columns columns;
  for (const auto& [name, values] : more) {
    if (taken.contains(name) || !std::ranges::all_of(name, is_plain))
      throw InputError(path.string() + ": cannot have an array '" + name + "'; rename it");
    columns.push_back({name});
  }
  const PointFile file(domain, PointFile::Extent::volume, draft_of(path));
  file.create(columns);
  file.write(columns, [&](const ElementSlot& slot) {
    std::vector<double> rows;
    const std::size_t first = domain.first_point(slot.block, slot.element);
    for (int point = 0; point < domain.basis.points_per_element(); ++point) {
      for (const auto& [name, values] : more) rows.push_back(values[first + point]);
    }
    return rows;
  });
  domain.engine.world().on_root([&] {
    publish_draft(path);
    write_text(index_of(path), file.index(path, columns));
  });
}

}  // namespace starsem::io
