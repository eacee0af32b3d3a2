// A checkpoint has each node's motion in one form, whichever nodes its run tracked.
#include "codelets/shared/makeext.hpp"
#include "miniapp/waves/stepping/wavefield.hpp"

namespace starsem::waves {
namespace {

/// The impulses of one past step. The tracked nodes keep theirs as a `Past`.
template <class Past, class Real, Matter Of, class Value>
void exchange_impulses(runtime::Archive& archive, const std::string& prefix,
                       const Unknown<Real, Of>& own, std::int64_t step,
                       std::vector<Value>& of_plain) {
  constexpr bool in_halves = std::is_same_v<Past, HalfVec3>;
  using Number = std::conditional_t<in_halves, Half, Real>;
  const std::string name = own.history_name(step);
  Field<Past>& history = own.field.fields.template find<Past>(name, own.block);
  std::vector<Past> all(of_plain.size());
  if constexpr (in_halves) {
    std::ranges::transform(of_plain, all.begin(), codelets::pack<Real>);
  } else {
    all = of_plain;
  }
  std::ranges::copy(history.download(), std::back_inserter(all));
  const View<Number> stored = view_of(all).template as<Number>();
  std::vector<double> numbers(stored.begin(), stored.end());
  exchange(archive, prefix + name, own.field.domain.at_nodes(Of, own.block), numbers,
           sizeof(Number) < sizeof(double));
  if (archive.is_saving()) return;
  std::ranges::transform(numbers, stored.begin(), [](double x) {
    return Number(static_cast<std::conditional_t<in_halves, float, Real>>(x));
  });
  history.upload(std::span(all).last(history.size()));
  all.resize(of_plain.size());
  if constexpr (in_halves) {
    std::ranges::transform(all, of_plain.begin(), codelets::unpack<Real>);
  } else {
    of_plain = all;
  }
}

/// The impulse of a past step at the plain nodes, which is the change of their momentum.
template <class Real, Matter Of>
auto exchange_impulses(runtime::Archive& archive, const std::string& prefix,
                       const Unknown<Real, Of>& own, std::int64_t step) {
  using Value = typename Unknown<Real, Of>::Value;
  std::vector<Value> impulses = own.momenta_of(step).download();
  std::ranges::transform(impulses, own.momenta_of(step - 1).download(), impulses.begin(),
                         [](const Value& later, const Value& earlier) { return later - earlier; });
  if constexpr (Of == Matter::solid) {
    if (own.field.domain.stores_halves()) {
      exchange_impulses<HalfVec3>(archive, prefix, own, step, impulses);
      return impulses;
    }
  }
  exchange_impulses<Value>(archive, prefix, own, step, impulses);
  return impulses;
}

/// A row is a tracked node's velocity and 0, or another node's M v and 1/M. Other blocks track
/// other nodes, so a row may need converting; with the same blocks, no bit changes. `leads` are by
/// how much M v exceeds the momentum, if it does.
template <class Real, Matter Of>
void exchange_velocities(runtime::Archive& archive, const std::string& prefix,
                         const Unknown<Real, Of>& own, View<const Real> leads) {
  constexpr codelets::NodalLayout layout = Unknown<Real, Of>::layout;
  constexpr int components = layout.components;
  const mesh::RawVector<Real>& mass = own.field.body.mass[Of][own.block];
  std::vector<Real> momenta = own.impulse.template download_as<Real>().get();
  std::vector<Real> velocities = own.velocity.template download_as<Real>().get();
  const auto kept = [&](std::size_t node, int c) -> Real& {
    return node < own.plain ? momenta[layout.in_impulse(node, c)]
                            : velocities[layout.in_field(node - own.plain, c)];
  };
  const auto lead = [&](std::size_t node, int c) -> Real {
    return layout.in_field(node, c) < leads.size ? leads[layout.in_field(node, c)] : 0;
  };
  std::vector<double> rows;
  for (std::size_t node = 0; node < mass.size(); ++node) {
    for (int c = 0; c < components; ++c)
      rows.push_back(std::isinf(mass[node]) ? 0 : kept(node, c) + lead(node, c));
    rows.push_back(node < own.plain ? 1 / mass[node] : 0);
  }
  exchange(archive, prefix + (Of == Matter::solid ? "motion" : "fluid_motion"),
           own.field.domain.at_nodes(Of, own.block), rows, sizeof(Real) < sizeof(double));
  if (archive.is_saving()) return;
  for (std::size_t node = 0; node < mass.size(); ++node) {
    const double* row = &rows[node * (components + 1)];
    const bool is_momentum = row[components] > 0;
    const double factor = is_momentum == (node < own.plain) ? 1
                          : is_momentum                     ? row[components]
                                                            : mass[node];
    for (int c = 0; c < components && std::isfinite(factor); ++c)
      kept(node, c) = static_cast<Real>(factor * row[c] - lead(node, c));
  }
  own.impulse.overwrite(std::as_bytes(std::span(momenta)));
  own.velocity.overwrite(std::as_bytes(std::span(velocities)));
}

/// The momenta of the plain nodes, as the impulse has them.
template <class Real, Matter Of>
auto plain_momenta(const Unknown<Real, Of>& own) {
  const auto impulses = own.impulse.download();
  const typename Unknown<Real, Of>::PlainUpdate nodes{view_of(impulses), {}, {}, 0};
  std::vector<typename Unknown<Real, Of>::Value> momenta(own.plain);
  for (std::size_t node = 0; node < own.plain; ++node) momenta[node] = nodes.momentum_at(node);
  return momenta;
}

/// Under stormer3, with the impulses I of the two steps before: M v = P + (Iⁿ⁻¹ − Iⁿ⁻²)/12.
template <class Real, Matter Of>
void exchange_motion(runtime::Archive& archive, const std::string& prefix,
                     const Unknown<Real, Of>& own, std::int64_t step) {
  using Value = typename Unknown<Real, Of>::Value;
  if (!own.field.extrapolates()) return exchange_velocities<Real>(archive, prefix, own, {});
  const std::array impulses{exchange_impulses(archive, prefix, own, step - 1),
                            exchange_impulses(archive, prefix, own, step - 2)};
  std::vector<Value> leads(own.plain);
  for (std::size_t node = 0; node < own.plain; ++node)
    leads[node] = (Real{1} / 12) * (impulses[0][node] - impulses[1][node]);
  exchange_velocities<Real>(archive, prefix, own, view_of(leads).template as<const Real>());
  if (archive.is_saving()) return;
  std::vector<Value> momenta = plain_momenta(own);
  own.momenta_of(--step).upload(momenta);
  for (const std::vector<Value>& impulse : impulses) {
    for (std::size_t node = 0; node < own.plain; ++node)
      momenta[node] = momenta[node] - impulse[node];
    own.momenta_of(--step).upload(momenta);
  }
}

}  // namespace

template <class Real>
void Wavefield<Real>::exchange_with(runtime::Archive& archive, std::int64_t steps_done,
                                    const std::string& prefix) {
  fields.exchange_with(archive, prefix);
  for (const auto& exchange : exchanges) exchange(archive, steps_done, prefix);
  for_each_unknown([&](const auto& own) { exchange_motion(archive, prefix, own, steps_done); });
}

template void Wavefield<float>::exchange_with(runtime::Archive&, std::int64_t, const std::string&);
template void Wavefield<double>::exchange_with(runtime::Archive&, std::int64_t, const std::string&);

}  // namespace starsem::waves
