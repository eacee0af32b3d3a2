#include "miniapp/io/kernel_file.hpp"

#include "miniapp/io/point_file.hpp"

namespace starsem::io {

void write_kernels(const OutputFolder& folder, const waves::Kernels& kernels) {
  PointFile::Columns columns(kernels.count());
  for (int k = 0; k < kernels.count(); ++k) columns[k].name = waves::kernel::name(k);
  const PointFile file(kernels.subdomain(), PointFile::Extent::volume, folder.kernels());
  file.create(columns);
  file.write(columns, [&](const ElementSlot& slot) {
    std::vector<double> values;
    for (const waves::KernelPoint& point : kernels.of_element(slot.block, slot.element)) {
      values.insert(values.end(), point.values.begin(), point.values.begin() + kernels.count());
    }
    return values;
  });
  kernels.subdomain().engine.world().on_root(
      [&] { write_text(index_of(folder.kernels()), file.index(folder.kernels(), columns)); });
}

}  // namespace starsem::io
