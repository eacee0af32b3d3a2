#include "miniapp/waves/rheologies/stretching.hpp"

#include "mesh/geometry/quadrature.hpp"

namespace starsem::waves {

template <class Real>
Stretching<Real>::Stretching(const Cells<Real>& cells)
    : domain_(cells.domain), group_(cells.group) {
  for (int a = 0; a < 3; ++a) {
    if ((group_.pml_axes >> a & 1) == 0) continue;
    damping_[a] = &cells.template declare<Real>(std::string("pml_damping_") + "xyz"[a],
                                                domain_.in_planes(group_, 1));
  }
}

template <class Real>
void Stretching<Real>::set_damping() const {
  for (const auto& [axis, array] : damping_) {
    const auto fill = [this, a = axis, plane = array->fill()](std::size_t e) {
      const mesh::Element& element = domain_.blocks[group_.block].elements[group_.first + e];
      mesh::for_each_reference_point(domain_.basis, [&](int point, const Point& r, double /*w*/) {
        const PointInRun at{e, point, domain_.basis.points_per_element()};
        plane[at.index(0, 1)] =
            static_cast<Real>(domain_.region.pml.damping_at(element.position(r))[a]);
      });
    };
    mesh::for_each_in_parallel(group_.size, fill);
  }
}

/// Modes see no stretching. Neither does the limit of the time step, which it could only raise.
template <class Real>
auto Stretching<Real>::add_to(Wavefield<Real>& field) const -> HandOver {
  struct Arrays {
    int axis;
    const Field<Real>* damping;
    Field<Pair<Real>>* pairs;
    Field<Real>* single;
  };
  const bool is_solid = group_.matter() == Matter::solid;
  std::vector<Arrays> all;
  for (const auto& [a, damping] : damping_) {
    if (field.options.omega) break;
    const std::string name = std::string(is_solid ? "pml_" : "fluid_pml_") + "xyz"[a];
    const Extent pairs = domain_.in_planes(group_, is_solid ? solid_stretch_planes : 1);
    const Extent single = domain_.in_planes(group_, 1).only_if(!is_solid || !all.empty());
    all.push_back({a, damping,
                   &field.fields.template declare<Pair<Real>>(name + "_pairs", Role::state, pairs),
                   &field.fields.template declare<Real>(name + "_single", Role::state, single)});
  }
  return [all, convolution = domain_.region.pml.convolution<Real>(field.options.dt)](Task& task) {
    Stretch<Real> stretch{convolution, {}};
    for (const auto& [a, damping, pairs, single] : all)
      stretch.axis[a] = {task.read(*damping), task.modify(*pairs), task.modify(*single)};
    return stretch;
  };
}

template class Stretching<float>;
template class Stretching<double>;

}  // namespace starsem::waves
