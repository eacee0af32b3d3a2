#include "codelets/common/cpu.hpp"

#include "codelets/builtin.hpp"
#include "codelets/common/force_lanes.hpp"
#include "codelets/common/pair_lanes.hpp"
#include "codelets/force_viscoelastic/formula.hpp"

namespace starsem::codelets {
namespace {

using namespace degree4;

/// As OnePoint, for one point of each element of a batch. Spare lanes repeat the last element, and
/// so store what it stores.
template <int Lanes>
struct PointInLanes {
  using T = Pack<Lanes>;

  static constexpr std::make_integer_sequence<int, Lanes> lanes{};

  PointInRun first;
  const std::ptrdiff_t (&advances)[Lanes];  ///< all ones where the next lane has the next element

  /// Walks from lane to lane, which costs less than an address for each.
  template <class Item>
  auto walk(Item* item, std::ptrdiff_t stride) const {
    asm("" : "+r"(stride));  // Otherwise the compiler keeps a table of offsets for every array.
    return [item, stride, advance = advances]() mutable {
      return std::exchange(item, item + (stride & *advance++));
    };
  }

  template <class Item>
  STARSEM_INLINE Pair<T> load(View<Item> array, int plane, int planes) const {
    return load_pairs<decltype(Item::first)>(
        walk(&array[first.index(plane, planes)], planes * plane_size(points)), lanes);
  }

  template <class Stored>
  STARSEM_INLINE void store(View<Pair<Stored>> array, int plane, int planes,
                            const Pair<T>& values) const {
    store_pairs<Stored>(
        values, walk(&array[first.index(plane, planes)], planes * plane_size(points)), lanes);
  }

  STARSEM_INLINE T load(View<const float> array) const {
    auto next = walk(&array[first.index(0, 1)], plane_size(points));
    T values{};
#pragma GCC unroll 16
    for (int lane = 0; lane < Lanes; ++lane) values[lane] = *next();
    return values;
  }

  STARSEM_INLINE void store(View<float> array, const T& values) const {
    auto next = walk(&array[first.index(0, 1)], plane_size(points));
    for (int lane = 0; lane < Lanes; ++lane) *next() = values[lane];
  }

  STARSEM_INLINE Moduli<T> unit(View<const Moduli<float>> units) const {
    const Pair<T> both = load_pairs<float>(walk(&units[first.element], 1), lanes);
    return {both.first, both.second};
  }
};

/// Asks the cache for the share `point` of `points` of the next batch's part of an array.
template <int Lanes, class Item>
void prefetch_next(View<Item> array, int planes, const PointInRun& at) {
  const Item* share =
      array.data + ((at.element + Lanes) * plane_size(points) + at.point * Lanes) * planes;
  for (int i = 0; i < Lanes * planes; i += 64 / sizeof(Item)) __builtin_prefetch(share + i, 0, 2);
}

/// One element per lane. With three solids it moves 23 kB per element, or 14 kB in halves.
template <class Stored>
void tuned(const ForceViscoelastic<float, Stored>& arguments, const Launch& /*launch*/) {
  with_simd([&]<int Lanes>(LaneCount<Lanes>) {
    using T = Pack<Lanes>;
    const ForceViscoelastic<float, Stored> op = arguments;  // No store can alias a copy.
    for (std::size_t first = 0; first < op.elements.size(); first += Lanes) {
      const Hexahedron<T> shape = ElementLanes<Lanes>::shapes(op.elements, first);
      std::ptrdiff_t advances[Lanes];
      for (int lane = 0; lane < Lanes; ++lane)
        advances[lane] = first + lane + 1 < op.elements.size() ? -1 : 0;
      add_batch<Lanes>(
          op, first, [&](int point, const Vec3<float>& r, const Frame<T>& du, float weight) {
            const PointInRun at{first, point, points};
            prefetch_next<Lanes>(op.moduli, 1, at);
            prefetch_next<Lanes>(op.loss, op.loss.empty() ? 0 : 1, at);
            prefetch_next<Lanes>(op.memory, strain_planes * op.relaxation.solids, at);
            prefetch_next<Lanes>(op.anisotropy, op.anisotropy.empty() ? 0 : stiffness_planes, at);
            const Metric<T> m = metric(shape, r.x, r.y, r.z);
            return flux_of(m, viscoelastic_stress(op, PointInLanes<Lanes>{at, advances},
                                                  split_strain<float>(m, du), weight));
          });
    }
  });
}

const Registration registration([](Registry& registry) {
  add_reference<ForceReference<ForceViscoelasticNative>, Cpu>(registry);
  add_reference<ForceReference<ForceViscoelasticFp16>, Cpu>(registry);
  registry.add({"tuned", Device::cpu, degree, degree}, tuned<float>);
  registry.add({"tuned", Device::cpu, degree, degree}, tuned<Half>);
});

}  // namespace
}  // namespace starsem::codelets
