#include "codelets/common/cpu.hpp"

#include "codelets/builtin.hpp"
#include "codelets/common/force_lanes.hpp"
#include "codelets/common/point_lanes.hpp"
#include "codelets/force_viscoelastic/formula.hpp"

namespace starsem::codelets {
namespace {

using namespace degree4;

/// One element per lane. With three solids it moves 23 kB per element, or 14 kB in halves.
template <class Stored>
void tuned(const ForceViscoelastic<float, Stored>& arguments, const Launch& /*launch*/) {
  with_simd([&]<int Lanes>(LaneCount<Lanes>) {
    using T = Pack<Lanes>;
    const ForceViscoelastic<float, Stored> op = arguments;  // No store can alias a copy.
    for (std::size_t first = 0; first < op.elements.size(); first += Lanes) {
      const Hexahedron<T> shape = ElementLanes<Lanes>::shapes(op.elements, first);
      const auto advances = PointInLanes<Lanes>::advances_from(first, op.elements.size());
      add_batch<Lanes>(
          op, first, [&](int point, const Vec3<float>& r, const Frame<T>& du, float weight) {
            const PointInLanes<Lanes> at{{first, point, points}, advances};
            at.prefetch_solid(op);
            const Metric<T> m = metric(shape, r.x, r.y, r.z);
            return flux_of(m, viscoelastic_stress(op, at, split_strain<float>(m, du), weight));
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
