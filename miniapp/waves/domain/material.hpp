// What a group of elements keeps on its worker: its geometry, and its material.
#pragma once

#include <bit>

#include "mesh/geometry/quadrature.hpp"
#include "miniapp/waves/domain/domain.hpp"
#include "starsem/fields.hpp"
#include "starsem/storage.hpp"

namespace starsem::waves {

template <class Real>
struct Cells {
  const Domain& domain;
  Group group;
  FieldSet& constants;

  Basis<Real> basis = cast<Real>(domain.basis);
  Field<LocalId>& node_of_point = declare<LocalId>("node_of_point", domain.at_points(group));
  Field<Hexahedron<Real>>& shape =
      declare<Hexahedron<Real>>("shape", domain.list(group, group.size));
  Field<Pair<Real>>& metrics = declare<Pair<Real>>(
      "metrics", domain.in_planes(group, metric_planes).only_if(group.is_curved));

  template <class T>
  Field<T>& declare(const std::string& name, const Extent& extent) const {
    return constants.declare<T>(name, Role::constant, extent);
  }
  /// As Domain::codelet(), but for this group alone: if it is straight, any variant will do.
  template <class Operation>
  runtime::Codelet<Operation> codelet() const {
    return {domain.engine.selection, domain.engine.workers, domain.region.degree, group.is_curved};
  }
  Elements<Real> elements(Task& task) const {
    return {basis, task.read(node_of_point), task.read(shape), task.read(metrics)};
  }
  Elements<Real> on_host() const {
    return {basis, node_of_point.on_host(), shape.on_host(), metrics.on_host()};
  }
  /// Whether a force should also update the group's nodes. On a GPU that pays only if the group
  /// fills it a few times over, and if its blocks together are far larger than its cache.
  template <class Force>
  bool lets_advance(const runtime::Codelet<Force>& force) const {
    const std::size_t points_of_worker =
        domain.elements_before.back() * basis.points_per_element() / domain.engine.homes();
    const bool is_large = node_of_point.size() >= 1'000'000 && points_of_worker >= 6'000'000;
    return std::ranges::all_of(domain.engine.devices_of(group.block), [&](Device device) {
      return force.variant(device).advances && (device == Device::cpu || is_large);
    });
  }
  /// Lets the variants of a force prepare what they need, from arguments in host memory.
  template <class Force>
  runtime::Preparation prepare(const runtime::Codelet<Force>& force, const Force& arguments) const {
    static std::mutex one_at_a_time;  // as plug-ins may assume
    const std::lock_guard lock(one_at_a_time);
    return force.prepare(arguments, domain.engine.devices_of(group.block));
  }
};

/// Puts a point's numbers into planes, two in each.
template <class Real, std::size_t Count>
void store_planes(View<Pair<Real>> planes, const PointInRun& at,
                  const std::array<double, Count>& numbers) {
  for (int plane = 0; plane < int{Count / 2}; ++plane) {
    planes[at.index(plane, Count / 2)] = {static_cast<Real>(numbers[2 * plane]),
                                          static_cast<Real>(numbers[2 * plane + 1])};
  }
}

/// Makes an element the e-th of a run. The metrics are empty unless that is curved.
template <class Real>
void store_geometry(const Domain& domain, const mesh::Element& element, std::size_t e,
                    View<Hexahedron<Real>> shapes, View<Pair<Real>> metrics) {
  const Hexahedron<double>& h = element.shape;
  shapes[e] = {cast<Real>(h.centre),   cast<Real>(h.xi),         cast<Real>(h.eta),
               cast<Real>(h.xi_eta),   cast<Real>(h.zeta),       cast<Real>(h.xi_zeta),
               cast<Real>(h.eta_zeta), cast<Real>(h.xi_eta_zeta)};
  if (metrics.empty()) return;
  mesh::for_each_reference_point(domain.basis, [&](int point, const Point& r, double /*weight*/) {
    store_planes(metrics, {e, point, domain.basis.points_per_element()},
                 std::bit_cast<std::array<double, 10>>(element.metric(r)));
  });
}

/// One rheology in one group. Its constructor declares its constants, and picks its variants.
template <class Real>
class Material {
 public:
  /// Gets the media at the points of element e of the group. Several threads call it at once.
  using Store = std::function<void(std::size_t e, std::span<const Medium> media)>;
  using ForEachElement = std::function<void(const Store&)>;

  explicit Material(const Cells<Real>& group) : cells(group) {}
  virtual ~Material() = default;

  /// Fills the constants, in one call of `for_each_element`. A new model does it again.
  /// Other groups may be filled at the same time.
  virtual void set_model(const ForEachElement& for_each_element) = 0;
  /// Declares the state that it has in a wavefield, and adds its force there.
  virtual void add_force(Wavefield<Real>& field) const = 0;

  const Cells<Real> cells;
};

}  // namespace starsem::waves
