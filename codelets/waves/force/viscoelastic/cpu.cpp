#include "codelets/cpu/cpu.hpp"

#include "codelets/cpu/adjacent_points.hpp"
#include "codelets/cpu/force_lanes.hpp"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/force/viscoelastic/formula.hpp"

namespace starsem::codelets {
namespace {

using namespace degree4;

/// Exchanges the roles of points and elements in each square of a batch's values.
template <int Lanes>
void transpose_points(Vec3<Pack<Lanes>> (&values)[padded_points]) {
  for (int point = 0; point < padded_points; point += Lanes) {
    for (int c = 0; c < 3; ++c) {
      transpose_square<Lanes>([&](int r) -> auto& { return component(values[point + r], c); });
    }
  }
}

/// Turns the strains of a batch, three numbers in `a` and three in `b`, into its stresses. This
/// takes a point per lane, so that the large arrays move in whole packs.
template <int Lanes, class Operation, class T>
void stress_by_points(const Operation& op, std::size_t first, Vec3<T> (&a)[padded_points],
                      Vec3<T> (&b)[padded_points]) {
  std::fill(a + points, a + padded_points, Vec3<T>{});
  std::fill(b + points, b + padded_points, Vec3<T>{});
  for (auto* values : {&a, &b}) transpose_points<Lanes>(*values);
  for (int e = 0; e < Lanes && first + e < op.elements.size(); ++e) {
    for (int point = 0; point < points; point += Lanes) {
      Vec3<T>& u = a[point + e];
      Vec3<T>& v = b[point + e];
      const AdjacentPoints<Lanes> at{{first + e, point, points}};
      const SplitStrain<T> strain = VectorPair<T>{u, v}.strain();
      const auto stress = VectorPair<T>::of(op.relaxation.solids == 3
                                                ? viscoelastic_stress<3>(op, at, strain, 1.0F)
                                                : viscoelastic_stress<0>(op, at, strain, 1.0F));
      u = stress.a;
      v = stress.b;
    }
  }
  for (auto* values : {&a, &b}) transpose_points<Lanes>(*values);
}

/// One element per lane, but for the stress. With three solids it moves 24 kB per element, or 15 kB
/// in halves.
template <class Stored>
void tuned(const ForceViscoelastic<float, Stored>& arguments, const Launch& /*launch*/) {
  with_simd([&]<int Lanes>(LaneCount<Lanes>) {
    using T = Pack<Lanes>;
    const ForceViscoelastic<float, Stored> op = arguments;  // No store can alias a copy.
    for (std::size_t first = 0; first < op.elements.size(); first += Lanes) {
      const Hexahedron<T> shape = ElementLanes<Lanes>::shapes(op.elements, first);
      ForceBatch<Lanes, ForceViscoelastic<float, Stored>> batch(op, first);
      for (int k = 0; k < n; ++k) {
        batch.differentiate(k);
        batch.for_level(k, [&](int s, int point, const Vec3<float>& r, float /*weight*/) {
          const auto strain = VectorPair<T>::of(
              split_strain<float>(metric(shape, r.x, r.y, r.z), batch.derivatives(s, point)));
          batch.eta[point] = strain.a;
          batch.zeta[point] = strain.b;
        });
      }
      stress_by_points<Lanes>(op, first, batch.eta, batch.zeta);
      for (int k = 0; k < n; ++k) {
        batch.for_level(k, [&](int s, int point, const Vec3<float>& r, float weight) {
          const VectorPair<T> stress{weight * batch.eta[point], weight * batch.zeta[point]};
          batch.put_flux(s, point, flux_of(metric(shape, r.x, r.y, r.z), stress.stress()));
        });
        batch.integrate(k);
      }
      batch.scatter();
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
