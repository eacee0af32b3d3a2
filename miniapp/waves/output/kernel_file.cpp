#include "miniapp/waves/output/kernel_file.hpp"

#include "mesh/geometry/quadrature.hpp"
#include "miniapp/waves/output/point_file.hpp"

namespace starsem::io {
namespace {

void write_whole(const waves::Domain& domain, const Path& path, const PointFile& file,
                 const PointFile::Columns& columns, const PointFile::Values& values) {
  file.create(columns);
  file.write(columns, values);
  domain.engine.world().on_root([&] { write_text(index_of(path), file.index(path, columns)); });
}

}  // namespace

void write_kernels(const OutputFolder& folder, const waves::Kernels& kernels) {
  PointFile::Columns columns(kernels.count());
  for (int k = 0; k < kernels.count(); ++k) columns[k].name = waves::kernel::name(k);
  const auto values = [&](const ElementSlot& slot) {
    std::vector<double> all;
    for (const waves::KernelPoint& point : kernels.of_element(slot.block, slot.element))
      all.insert(all.end(), point.values.begin(), point.values.begin() + kernels.count());
    return all;
  };
  write_whole(kernels.domain(), folder.kernels(),
              {kernels.domain(), PointFile::Extent::volume, folder.kernels()}, columns, values);
}

void write_strength_kernel(const OutputFolder& folder, const waves::StrengthKernel& kernel) {
  const waves::Domain& domain = kernel.survey->domain;
  const waves::Noise& noise = kernel.survey->shot.noise;
  const auto values = [&](const ElementSlot& slot) {
    std::vector<double> all(std::size_t{2} * domain.basis.points_per_element());
    if (domain.group_of(slot.block, slot.element).is_in_pml()) return all;
    const std::vector<LocalId> nodes = domain.nodes_of(slot.block, slot.element);
    mesh::for_each_face_point(domain.basis, domain.blocks[slot.block].elements[slot.element],
                              slot.face,
                              [&](int point, const mesh::Point& x, const mesh::Point& /*area*/) {
                                view_of(all).as<Pair<double>>()[point] = {
                                    noise.strength(x), kernel.at_nodes[slot.block][nodes[point]]};
                              });
    return all;
  };
  write_whole(domain, folder.noise(),
              {domain, PointFile::Extent::surface, folder.noise(), noise.boundaries},
              {{"strength"}, {"kernel"}}, values);
}

}  // namespace starsem::io
