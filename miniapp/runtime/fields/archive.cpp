#include "miniapp/runtime/fields/archive.hpp"

#include <algorithm>

namespace starsem::runtime {

void exchange(Archive& archive, const std::string& name, const Extent& extent,
              std::span<double> numbers, bool is_single) {
  if (numbers.empty()) return;
  const std::size_t width = numbers.size() / extent.size;
  Table table{extent.prefix + name, extent.rows, extent.depth * width, is_single, {},
              extent.is_optional};
  const auto copy = [&](bool to_table) {
    extent.for_each([&](std::size_t first_row, std::span<const std::int64_t> items) {
      std::vector<double>& piece = table.pieces[first_row];
      piece.resize(items.size() * width);
      for (std::size_t i = 0; i < items.size(); ++i) {
        if (items[i] < 0) continue;
        double* in_array = &numbers[items[i] * width];
        double* in_table = &piece[i * width];
        std::copy_n(to_table ? in_array : in_table, width, to_table ? in_table : in_array);
      }
    });
  };
  copy(/*to_table=*/true);
  archive.exchange(table);
  if (!archive.is_saving()) copy(/*to_table=*/false);
}

}  // namespace starsem::runtime
