// The paths of the CPU element loop that the trials' random input does not take.
#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "codelets/cpu/batches.hpp"
#include "codelets/cpu/simd.hpp"
#include "codelets/elements/element_point.hpp"
#include "codelets/registry/builtin.hpp"
#include "codelets/registry/selection.hpp"
#include "miniapp/driver/compare/trial_run.hpp"
#include "starsem/operations/force_acoustic.hpp"
#include "starsem/operations/force_curved_solid.hpp"
#include "starsem/operations/force_elastic.hpp"
#include "starsem/operations/kernel_acoustic.hpp"
#include "starsem/operations/kernel_elastic.hpp"
#include "starsem/operations/strain.hpp"

namespace starsem::codelets::lanes_test {
namespace {

/// 53 elements, all affine but for 31 and 47, of which the second may be curved.
/// The last five have their nodes in no order.
template <class Real>
class Sample {
 public:
  Sample(int degree, bool is_curved) {
    TrialMesh mesh = compare::trial_mesh({9, 3, 2}, degree);
    points = mesh.basis.points_per_element();
    nodes = mesh.nodes;
    node_of_point_.assign(mesh.node_of_point.begin(), mesh.node_of_point.begin() + size * points);
    std::shuffle(node_of_point_.begin() + 48 * points, node_of_point_.end(), generator_);
    for (std::size_t e = 0; e < size; ++e) {
      const Hexahedron<double>& h = mesh.shapes[e];
      const double twist = e % 16 == 15 && e > 16 ? 1 : 0;
      shapes_.push_back({{},
                         cast<Real>(h.xi),
                         cast<Real>(h.eta),
                         cast<Real>(twist * h.xi_eta),
                         cast<Real>(h.zeta),
                         cast<Real>(twist * h.xi_zeta),
                         cast<Real>(twist * h.eta_zeta),
                         cast<Real>(twist * h.xi_eta_zeta)});
    }
    elements = {cast<Real>(mesh.basis), view_of(node_of_point_), view_of(shapes_)};
    if (is_curved) elements.curved = metrics();
  }

  /// So many numbers, which become a view of any type.
  struct Numbers {
    View<Real> numbers;

    template <class T>
    operator View<T>() const {
      return numbers.template as<T>();
    }
  };

  Numbers random(std::size_t count) {
    const std::size_t lines = count * sizeof(Real) / sizeof(Line) + 1;
    const View<Real> numbers{reinterpret_cast<Real*>(arrays_.emplace_back(lines).data()), count};
    std::uniform_real_distribution<Real> draw(0.125, 0.25);
    for (Real& number : numbers) number = draw(generator_);
    return {numbers};
  }

  Numbers pairs(int planes) { return random(2 * size * planes * plane_size(points)); }

  /// In so many planes, or with none, in a plain array. Only elements 31 and 52 are not uniform.
  Numbers material(int reals, int planes = 0) {
    const std::size_t items = planes > 0 ? plane_size(points) : points;
    const Numbers all = random(size * std::max(planes, 1) * items * reals);
    for (std::size_t i = 0; i < all.numbers.size; ++i) {
      const std::size_t e = i / (all.numbers.size / size);
      const std::size_t point = i / reals % items;
      const bool differs = (e == 31 && point + 1 == static_cast<std::size_t>(points)) || e == 52;
      if (!differs) all.numbers[i] = all.numbers[i - point * reals];
    }
    return all;
  }

  /// Compares every array that a variant leaves with what `reference` does.
  template <class Operation>
  void check(const Operation& op, const char* name = "tuned") {
    SCOPED_TRACE(std::string(Operation::name) + " " + name);
    const std::deque<std::vector<Line>> before = arrays_;
    const auto results = [&](const char* variant_name) {
      for (std::size_t a = 0; a < before.size(); ++a)
        std::ranges::copy(before[a], arrays_[a].begin());
      const Variant& variant = pick<Operation>(variant_name);
      const Prepared prepared = variant.prepare(op);
      const std::vector<Line> data = aligned(prepared);
      variant.run(
          op, {nullptr, view_of(data).template as<const std::byte>(), view_of(prepared.notes), {}});
      compare::Results all;
      for (const std::vector<Line>& array : arrays_) {
        const auto numbers = view_of(array).template as<const Real>();
        all.emplace_back(numbers.begin(), numbers.end());
      }
      return all;
    };
    EXPECT_LT(compare::relative_difference(results(name), results("reference")),
              sizeof(Real) == 4 ? 1e-5 : 1e-13);
  }

  /// The paths that `prepare` chooses for the batches of elements 15, 31 and 47.
  template <class Operation>
  std::vector<std::pair<Mapping, bool>> paths(const Operation& op) const {
    const Prepared prepared = pick<Operation>("tuned").prepare(op);
    std::vector<std::pair<Mapping, bool>> all;
    for (const int e : {15, 31, 47}) {
      Batch batch{};
      std::memcpy(&batch, &prepared.data[prepared.notes[e / lanes_for<Real>()]], sizeof batch);
      all.emplace_back(batch.mapping, batch.is_uniform);
    }
    return all;
  }

  static constexpr std::size_t size = 53;
  int points;
  std::size_t nodes;
  Elements<Real> elements;

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };

  static std::vector<Line> aligned(const Prepared& prepared) {
    std::vector<Line> data(prepared.data.size() / sizeof(Line) + 1);
    std::ranges::copy(prepared.data, reinterpret_cast<std::byte*>(data.data()));
    return data;
  }

  template <class Operation>
  const Variant& pick(const char* name) const {
    return Selection(builtin_variants(), {name})
        .pick({Operation::name, Device::cpu, precision_of<Real>, elements.basis.degree,
               !elements.curved.empty()});
  }

  /// Those of the shapes, but at one point of element 47.
  View<const Pair<Real>> metrics() {
    const View<Pair<Real>> planes = pairs(metric_planes);
    for (std::size_t index = 0; index < size * points; ++index) {
      const PointInRun at = point_in_run(index, points);
      Metric<Real> m = ElementPoint(elements, index).geometry();
      if (at.element == 47 && at.point == points - 1) m.cofactor.eta = Real{1.5} * m.cofactor.eta;
      const auto own = std::bit_cast<std::array<Pair<Real>, metric_planes>>(m);
      for (int p = 0; p < metric_planes; ++p) planes[at.index(p, metric_planes)] = own[p];
    }
    return planes;
  }

  std::minstd_rand generator_;
  std::vector<LocalId> node_of_point_;
  std::vector<Hexahedron<Real>> shapes_;
  std::deque<std::vector<Line>> arrays_;
};

template <class Real>
ForceElastic<Real> elastic_force(Sample<Real>& s) {
  return {s.elements, s.material(2), s.random(3 * s.nodes), s.random(4 * s.nodes), 64};
}

template <class Real>
ForceViscoelastic<Real> viscoelastic_force(Sample<Real>& s) {
  ForceViscoelastic<Real> op{};
  op.elements = s.elements;
  op.moduli = s.material(2, 1);
  op.loss = s.material(2, 1);
  op.anisotropy = s.material(2, stiffness_planes);
  op.relaxation = {1, {{0.875, 0.0625, 0.125, {1.5, -0.5, 0.25, 0.125}}}};
  op.memory = s.pairs(strain_planes);
  op.displacement = s.random(3 * s.nodes);
  op.impulse = s.random(4 * s.nodes);
  op.dt = 64;
  return op;
}

template <class Real>
void check_forces(int degree, bool is_curved) {
  Sample<Real> s(degree, is_curved);
  s.check(ForceAcoustic<Real>{s.elements, s.material(1), s.random(s.nodes), s.random(s.nodes), 64});
  const ForceElastic<Real> elastic = elastic_force(s);
  s.check(elastic);
  s.check(elastic, "stored");
  const ForceViscoelastic<Real> lossy = viscoelastic_force(s);
  s.check(lossy);
  s.check(ForceCurvedSolid<Real>{lossy, s.pairs(gravity_planes)});
}

template <class Real>
void check_gradients(int degree, bool is_curved) {
  Sample<Real> s(degree, is_curved);
  s.check(Strain<Real>{s.elements, s.random(3 * s.nodes), s.pairs(strain_planes)});
  s.check(KernelElastic<Real>{s.elements, s.random(3 * s.nodes), s.random(3 * s.nodes),
                              s.random(2 * s.size * s.points)});
  s.check(KernelAcoustic<Real>{s.elements, s.random(s.nodes), s.random(s.nodes), s.random(s.nodes),
                               s.random(4 * s.size * s.points)});
}

TEST(Lanes, MatchTheReferenceOnAffineCurvedUniformAndShuffledElements) {
  for (int degree = 1; degree <= 7; ++degree) {
    for (const bool is_curved : {false, true}) {
      SCOPED_TRACE(testing::Message() << "degree " << degree << (is_curved ? ", curved" : ""));
      check_forces<float>(degree, is_curved);
      check_forces<double>(degree, is_curved);
      check_gradients<float>(degree, is_curved);
      check_gradients<double>(degree, is_curved);
    }
  }
}

TEST(Lanes, TakeTheCheapestPathThatServesAllOfABatch) {
  using enum Mapping;
  Sample<float> s(4, /*is_curved=*/true);
  const std::vector<std::pair<Mapping, bool>> expected{
      {affine, true}, {trilinear, false}, {curved, true}};
  EXPECT_EQ(s.paths(elastic_force(s)), expected);
  EXPECT_EQ(s.paths(viscoelastic_force(s)), expected);
}

}  // namespace
}  // namespace starsem::codelets::lanes_test
