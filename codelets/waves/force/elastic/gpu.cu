// `tuned` moves 3.9 kB per element: 768 B of displacement, 2048 B of impulse, 1000 B of moduli and
// 96 B of shape. An element whose node numbers are like no other's takes 500 B more.
#include "codelets/gpu/force_gpu.cuh"
#include "codelets/waves/force/elastic/formula.hpp"

namespace starsem::codelets {

template <>
inline constexpr bool degree4::prefetches_impulse<ForceElastic<float>> = true;

namespace force_elastic {
namespace {

using namespace degree4;

/// Like ToNodes, but first sums the two sides of each face at which elements of the block meet. The
/// nodes of such a face lie far apart in memory, so their atomics cost the most.
struct ToNodesAcrossFaces {
  using Terms = ColumnTerms<Vec3<float>>;

  __device__ static void add(const ForceElastic<float>& op, const Column& column,
                             const NodePattern& pattern, const LocalId (&node)[n], Terms terms) {
    // A row is the columns of one η in one element. Row r + n goes on from row r.
    constexpr int inner_rows = (block_elements - 1) * n;
    __shared__ Terms given[inner_rows];
    const int row = Column::number() / n;
    const bool gives = pattern.meets_previous && Column::i() == 0 && row >= n;
    const bool takes = pattern.meets_next && Column::i() == degree && row < inner_rows;
    if (gives) given[row - n] = terms;
    __syncthreads();
    if (takes) {
      const Terms other = given[row];
      for (int k = 0; k < n; ++k) terms.at[k] += other.at[k];
    }
    if (!gives) ToNodes::add(op, column, pattern, node, terms);
  }
};

void tuned(const ForceElastic<float>& op, const Launch& launch) {
  const View<const NodePattern> patterns = launch.prepared.as<const NodePattern>();
  const std::size_t meetings = launch.notes[0];
  if (2 * meetings > patterns.size) {
    launch_force(op, launch, patterns, ToNodesAcrossFaces{});
  } else {
    launch_force(op, launch, patterns);
  }
}

/// Nine arrays over the points, which add 4.5 kB per element.
struct StoredGeometry {
  View<const float> terms;

  struct OfColumn {
    const float* first;
    std::size_t stride;

    __device__ Metric<float> at(int k) const {
      const auto vector = [&](int t) {
        const float* x = first + k * plane + t * stride;
        return Vec3<float>{x[0], x[stride], x[2 * stride]};
      };
      return {{vector(0), vector(3), vector(6)}, 1};
    }
  };

  __device__ OfColumn of(const Elements<float>& /*elements*/, const Column& column) const {
    return {&column.at(terms, 0), terms.size / 9};
  }
};

Prepared store_geometry(const ForceElastic<float>& op) {
  const std::size_t count = op.moduli.size;
  Prepared prepared{std::vector<std::byte>(count * sizeof(Frame<float>))};
  const View<float> terms = view_of(prepared.data).as<float>();
  for (std::size_t point = 0; point < count; ++point) {
    const Frame<float> frame = unit_cofactors(ElementPoint<float>(op.elements, point).geometry());
    for (int t = 0; t < 9; ++t)
      terms[t * count + point] = reinterpret_cast<const float*>(&frame)[t];
  }
  return prepared;
}

void stored(const ForceElastic<float>& op, const Launch& launch) {
  launch_force(op, launch, {}, ToNodes{}, StoredGeometry{launch.prepared.as<const float>()});
}

const Registration registration([](Registry& registry) {
  add_general_gpu_forces<ForceElastic>(registry);
  registry.add(with_atomics("tuned"), tuned, prepare_patterns<ForceElastic<float>>);
  registry.add(with_atomics("stored", /*takes_curved=*/true), stored, store_geometry);
});

}  // namespace
}  // namespace force_elastic
}  // namespace starsem::codelets
