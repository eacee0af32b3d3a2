#include "mesh/geometry/quadrature.hpp"
#include "mesh/host/parallel.hpp"
#include "miniapp/waves/stepping/wavefield.hpp"

namespace starsem::waves {
namespace {

/// A fluid's operations need arrays that start on 16 bytes, also if they get its tracked nodes
/// alone.
template <class Real>
std::size_t count_plain(const Wavefield<Real>& field, Matter matter, std::size_t b) {
  if (field.tracks_all(matter)) return 0;
  const std::size_t count = field.domain.nodes[matter][b].first_of_group[node_set::tracked];
  return matter == Matter::fluid ? count / 4 * 4 : count;
}

template <class Real, Matter Of>
auto& declare_saved(Wavefield<Real>& field, std::size_t b, const char* name, bool in_motion,
                    bool alone) {
  const bool is_motion = Of == Matter::fluid || field.options.saved <= Saved::motion;
  const Extent nodes = field.domain.list(b, field.domain.nodes[Of][b].node_count);
  return field.fields.template declare<typename Unknown<Real, Of>::Value>(
      name, Role::result, nodes.only_if(is_motion ? in_motion : alone));
}

template <class Real, Matter Of>
auto& declare_impulse(Wavefield<Real>& field, std::size_t b) {
  const Role role = field.tracks_all(Of) ? Role::scratch : Role::state;
  const Extent nodes = field.domain.list(b, field.domain.nodes[Of][b].node_count);
  if constexpr (Of == Matter::fluid) {
    return field.fields.template declare<Real>("impulse", role, nodes);
  } else {
    return field.fields.template generate<Impulse<Real>>(
        "impulse", role, nodes, [&mass = field.body.mass.solid, b](std::size_t node) {
          return Impulse<Real>{{0, 0, 0}, 1 / mass[b][node]};
        });
  }
}

template <class Item, class Real>
Field<Item>& declare_damping(Wavefield<Real>& field, Matter matter, std::size_t b) {
  const std::size_t count = field.domain.nodes_from(node_set::damped, matter, b);
  const std::size_t first = field.domain.nodes[matter][b].node_count - count;
  return field.fields.template declare<Item>(
      matter == Matter::solid ? "damping" : "fluid_damping", Role::constant,
      field.domain.list(b, count), [&field, matter, b, first](View<Item> factors) {
        const auto set = [&](std::size_t i) {
          const Sym3<Real> factor =
              cast<Real>(damping_factor(field.body, matter, b, first + i, field.options.dt));
          std::memcpy(&factors[i], &factor, sizeof(Item));  // A fluid has xx alone.
        };
        mesh::for_each_in_parallel(factors.size, set, /*least_worth_a_thread=*/8192);
      });
}

}  // namespace

/// By Cramer's rule.
template <class Real>
Sym3<double> damping_factor(const Body<Real>& body, Matter matter, std::size_t block,
                            std::size_t node, double dt) {
  const mesh::RawVector<Real>& mass = body.mass[matter][block];
  const mesh::RawVector<Sym3<Real>>& damping = body.damping[matter][block];
  const std::size_t from_end = mass.size() - node;
  if (from_end > damping.size()) return {};
  const Sym3<double> k = (dt / 2 / mass[node]) * cast<double>(damping[damping.size() - from_end]);
  const Point kx{k.xx, k.xy, k.xz};
  const Point ky{k.xy, k.yy, k.yz};
  const Point kz{k.xz, k.yz, k.zz};
  const Point x = kx + Point{1, 0, 0};
  const Point y = ky + Point{0, 1, 0};
  const Point z = kz + Point{0, 0, 1};
  return (1 / dot(x, cross(y, z))) * Sym3<double>{dot(cross(y, z), kx), dot(cross(z, x), ky),
                                                  dot(cross(x, y), kz), dot(cross(z, x), kz),
                                                  dot(cross(y, z), kz), dot(cross(y, z), ky)};
}

template <class Real, Matter Of>
Unknown<Real, Of>::Unknown(Wavefield<Real>& of, std::size_t b)
    : field(of),
      block(b),
      plain(count_plain(of, Of, b)),
      value(of.fields.template declare<Value>(is_solid ? "displacement" : "potential", Role::state,
                                              of.domain.at_nodes(Of, b))),
      impulse(declare_impulse<Real, Of>(of, b)),
      inverse_mass(of.fields.template generate<Real>(
          "inverse_mass", Role::constant, of.domain.list(b, is_solid ? 0 : value.size()),
          [&mass = of.body.mass.fluid, b](std::size_t node) { return 1 / mass[b][node]; })),
      velocity(of.fields.template declare<Value>("velocity", Role::state,
                                                 of.domain.list(b, value.size() - plain))),
      damping(declare_damping<Either<Sym3<Real>, Real>>(of, Of, b)),
      saved_value(declare_saved<Real, Of>(of, b, "saved_value", true,
                                          of.options.saved == Saved::displacement)),
      saved_velocity(declare_saved<Real, Of>(of, b, "saved_velocity", false,
                                             of.options.saved == Saved::velocity)),
      saved_acceleration(declare_saved<Real, Of>(of, b, "saved_acceleration", true, false)) {
  for (Field<Value>*& array : momenta) {
    array = &of.fields.template declare<Value>("momenta", Role::state,
                                               of.domain.list(b, plain).only_if(of.extrapolates()));
  }
}

/// A node has the position that its last point gives it.
template <class Real, Matter Of>
void Unknown<Real, Of>::set_initial_value() const {
  const Initial& initial = field.options.initial;
  const auto& function =
      std::get<static_cast<int>(Of)>(std::tie(initial.displacement, initial.potential));
  if (!function) return;
  const mesh::Block& cells = field.domain.blocks[block];
  std::vector<Point> places;
  mesh::for_each_reference_point(
      field.domain.basis,
      [&](int /*point*/, const Point& r, double /*weight*/) { places.push_back(r); });
  const auto points = static_cast<LocalId>(places.size());
  mesh::RawVector<LocalId> last_point(value.size());
  const auto& numbers = field.domain.nodes[Of][block].of_node;
  mesh::for_each_point_by_node(cells.node_of_point, points, [&](std::size_t i, LocalId node) {
    if (numbers[node] != mesh::NodeSubset::absent)
      last_point[numbers[node]] = static_cast<LocalId>(i);
  });
  value.generate_on(field.domain.engine.place_of(block).worker, [&](std::size_t node) {
    if (std::isinf(field.body.mass[Of][block][node])) return Value{};
    const LocalId i = last_point[node];
    const auto exact = function(cells.elements[i / points].position(places[i % points]));
    if constexpr (is_solid) {
      return cast<Real>(exact);
    } else {
      return static_cast<Real>(exact);
    }
  });
}

template <class Real, Matter Of>
auto Unknown<Real, Of>::update(Task& task, const FieldSet* snapshot, std::size_t first) const
    -> Update {
  const auto saved = [&](const Field<Value>& array) {
    if (snapshot == nullptr || saved_acceleration.empty()) return View<Value>{};
    return task.write((*snapshot)[array]).last(velocity.size());
  };
  const std::size_t count = value.size() - first;
  if constexpr (is_solid) {
    return {task.modify(value).last(count),
            task.modify(impulse).last(count),
            task.modify(velocity),
            task.read(damping),
            saved(saved_value),
            saved(saved_acceleration),
            field.dt,
            field.spin};
  } else {
    return {task.modify(value).last(count),
            task.modify(impulse).last(count),
            task.read(inverse_mass).last(count),
            task.modify(velocity),
            task.read(damping),
            saved(saved_value),
            saved(saved_acceleration),
            field.dt};
  }
}

template <class Real, Matter Of>
auto Unknown<Real, Of>::plain_nodes(Task& task, const Step& step) const -> PlainUpdate {
  return {task.read(impulse).slice(0, plain), task.read(inverse_mass), past(task, step), field.dt};
}

/// The forces and the update may each write a part of an array.
template <class Real, Matter Of>
auto Unknown<Real, Of>::plain_update(Task& task, const Step& step) const -> PlainUpdate {
  const auto at_plain = [&](Field<Value>& array) {
    return task.modify(array).slice(0, std::min(array.size(), plain));
  };
  PlainUpdate op = plain_nodes(task, step);
  op.value = at_plain(value);
  op.saved_momentum = at_plain(momenta_of(step.number));
  if (step.snapshot == nullptr) return op;
  op.saved_value = at_plain((*step.snapshot)[saved_value]);
  op.saved_velocity = at_plain((*step.snapshot)[saved_velocity]);
  op.saved_acceleration = at_plain((*step.snapshot)[saved_acceleration]);
  return op;
}

template <class Real, Matter Of>
auto Unknown<Real, Of>::advance(Task& task, const Step& step, const Group& group) const
    -> Advance<Real, Value> {
  if (!step.may_advance || !early.includes(group)) return {};
  return {task.read(early.group_of_tile()), static_cast<LocalId>(group.index),
          plain_update(task, step)};
}

template <class Real, Matter Of>
auto Unknown<Real, Of>::past(Task& task, const Step& step) const -> PastMomenta<Value> {
  const std::int64_t last = step.has_forces ? step.number : step.number - 1;
  return {task.read(momenta_of(last - 1)), task.read(momenta_of(last - 2))};
}

template <class Real, Matter Of>
auto Unknown<Real, Of>::download_velocity(std::int64_t steps_done) const -> std::vector<Value> {
  const auto impulses = impulse.download();
  const std::vector<Real> inverse_masses = inverse_mass.download();
  const std::vector<Value> previous = momenta_of(steps_done - 2).download();
  const std::vector<Value> oldest = momenta_of(steps_done - 3).download();
  const PlainUpdate nodes{
      view_of(impulses), view_of(inverse_masses), {view_of(previous), view_of(oldest)}, field.dt};
  std::vector<Value> all(plain);
  for (std::size_t node = 0; node < plain; ++node)
    all[node] = codelets::motion_of(nodes, node).velocity();
  std::ranges::copy(velocity.download(), std::back_inserter(all));
  return all;
}

template struct Unknown<float, Matter::solid>;
template struct Unknown<float, Matter::fluid>;
template struct Unknown<double, Matter::solid>;
template struct Unknown<double, Matter::fluid>;
template Sym3<double> damping_factor(const Body<float>&, Matter, std::size_t, std::size_t, double);
template Sym3<double> damping_factor(const Body<double>&, Matter, std::size_t, std::size_t, double);

}  // namespace starsem::waves
