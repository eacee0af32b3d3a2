#include "miniapp/waves/rheologies/memory_variables.hpp"

#include "codelets/waves/force/memory_variables.hpp"
#include "mesh/host/parallel.hpp"
#include "miniapp/waves/rheologies/deviator_map.hpp"

namespace starsem::waves {
namespace {

/// Turns one component of the solids' s into their z and S, or back. `decay` is what is pending.
void change_form(std::span<double> values, std::span<const double> share,
                 std::span<const double> decay, bool to_pairs) {
  const std::size_t last = values.size() - 1;
  if (to_pairs) {
    double sum = 0;
    for (std::size_t l = 0; l <= last; ++l) sum += values[l] /= decay[l];
    for (std::size_t l = 0; l < last; ++l) values[l] -= share[l] * sum;
    values[last] = sum;
  } else {
    const double sum = values[last];
    for (std::size_t l = 0; l < last; ++l) values[last] -= values[l] += share[l] * sum;
    for (std::size_t l = 0; l <= last; ++l) values[l] *= decay[l];
  }
}

}  // namespace

template <class Real, class Stored>
MemoryVariables<Real, Stored>::MemoryVariables(Wavefield<Real>& field, const Group& group,
                                               const Field<Pair<Stored>>& loss, bool may_pack,
                                               LossKind kind)
    : domain_(field.domain),
      group_(group),
      loss_(loss),
      dt_(field.options.dt),
      relaxation_(loss.empty() || field.options.omega
                      ? Relaxation<Real>{}
                      : domain_.region.attenuation.template relaxation<Real>(dt_)),
      is_paired_(may_pack && relaxation_.solids > 0 &&
                 domain_.region.attenuation.allows_pairs(dt_)),
      pair_planes_(!is_paired_ || is_half<Stored> || kind == LossKind::any ? strain_planes
                   : kind == LossKind::shear                               ? 2
                                                                           : 1),
      form_(pair_planes_ == 1 ? Form::displacements_in_pairs
            : is_paired_      ? Form::in_pairs
                              : Form::plain),
      pairing_(is_paired_ ? codelets::pairing_of(relaxation_) : Pairing<Real>{}),
      rest_(declare(field.fields, "memory", relaxation_.solids - (is_paired_ ? 1 : 0))),
      sum_(declare(field.fields, "memory_sum", is_paired_ ? 1 : 0)),
      range_(field.fields.template declare<Real>(
          "memory_range", Role::state, planes(1, relaxation_.solids > 0 && is_half<Stored>))),
      felt_(field.fields.template declare<Pair<Stored>>(
          "felt_strain", Role::result,
          planes(strain_planes,
                 relaxation_.solids > 0 && field.options.saves_strain && !group.is_in_pml()))),
      felt_range_(field.fields.template declare<Real>(
          "felt_range", Role::result, planes(1, !felt_.empty() && is_half<Stored>))) {
  if (relaxation_.solids == 0) return;
  field.exchanges.push_back([own = *this](auto&&... all) { own.exchange_with(all...); });
  // A light step neither reads nor writes z, and does not write the range.
  if (is_paired_) {
    field.spared_bytes += static_cast<double>(rest_.pairs.bytes() + rest_.xx.bytes()) +
                          static_cast<double>(range_.bytes()) / 2;
  }
}

template <class Real, class Stored>
auto MemoryVariables<Real, Stored>::declare(FieldSet& fields, const std::string& name,
                                            int solids) const -> Planes {
  const auto list = [&](int count) { return domain_.list(group_, planes(count).size); };
  return {fields.declare<Pair<Stored>>(name, Role::state, list(solids * pair_planes_)),
          fields.declare<Real>(name + "_xx", Role::state, list(has_trace() ? 0 : solids))};
}

template <class Real, class Stored>
void MemoryVariables<Real, Stored>::hand_to(ForceViscoelastic<Real, Stored>& force, Task& task,
                                            const Step& step) const {
  force.relaxation = relaxation_;
  force.range = task.modify(range_);
  if (is_paired_) {
    const bool is_odd = (step.parity() == 1) != step.is_again;
    force.packed.step = is_odd ? MemoryStep::full : MemoryStep::light;
    force.packed.pairing = pairing_;
    force.packed.holds_displacements = form_ == Form::displacements_in_pairs;
    force.packed.sum = {task.modify(sum_.pairs), task.modify(sum_.xx)};
    force.packed.rest = {task.modify(rest_.pairs), task.modify(rest_.xx)};
  } else {
    force.memory = task.modify(rest_.pairs);
  }
  if (step.snapshot == nullptr) return;
  force.saved_strain = task.write((*step.snapshot)[felt_]);
  force.saved_range = task.write((*step.snapshot)[felt_range_]);
}

/// Calls visit(number, its place in the table) for the arrays of some of the solids.
template <class Real, class Stored>
template <class Visit>
void MemoryVariables<Real, Stored>::for_each_number(int first, int solids, View<Pair<Stored>> pairs,
                                                    View<Real> xx, const Visit& visit) const {
  const std::size_t plane = plane_size(domain_.basis.points_per_element());
  Pair<Stored>* next = pairs.data;
  for (std::size_t e = 0; e < group_.size; ++e) {
    for (int l = 0; l < solids; ++l) {
      const std::size_t start = (e * relaxation_.solids + first + l) * strain_planes * plane;
      for (std::size_t i = 0; i < std::min(strain_planes, pair_planes_ + 1) * plane; ++i) {
        if (i < plane && !has_trace()) {
          visit(xx[(l * group_.size + e) * plane + i], 2 * (start + i) + 1);
          continue;
        }
        visit(next->first, 2 * (start + i));
        visit(next++->second, 2 * (start + i) + 1);
      }
    }
  }
}

template <class Real, class Stored>
std::vector<double> MemoryVariables<Real, Stored>::download() const {
  std::vector<double> table(2 * planes(strain_planes * relaxation_.solids).size);
  const auto take = [&](const Planes& own, int first, int end) {
    if (first == end) return;
    auto pairs = own.pairs.download();
    auto xx = has_trace() ? std::vector<Real>{} : own.xx.download();
    for_each_number(first, end - first, view_of(pairs), view_of(xx),
                    [&](auto number, std::size_t i) { table[i] = static_cast<Real>(number); });
  };
  const int rest = relaxation_.solids - (is_paired_ ? 1 : 0);
  take(rest_, 0, rest);
  take(sum_, rest, relaxation_.solids);
  return table;
}

template <class Real, class Stored>
void MemoryVariables<Real, Stored>::upload(std::span<const double> table) const {
  const auto give = [&](const Planes& own, int first, int end) {
    if (first == end) return;
    std::vector<Pair<Stored>> pairs(own.pairs.size());
    std::vector<Real> xx(own.xx.size());
    for_each_number(first, end - first, view_of(pairs), view_of(xx),
                    [&]<class Number>(Number& number, std::size_t i) {
                      number = Number(static_cast<Real>(table[i]));
                    });
    own.pairs.upload(pairs);
    if (!has_trace()) own.xx.upload(xx);
  };
  const int rest = relaxation_.solids - (is_paired_ ? 1 : 0);
  give(rest_, 0, rest);
  give(sum_, rest, relaxation_.solids);
}

/// Gives some elements this group's kind of step, in place of the other. After an odd number of
/// steps in pairs, a decay is pending.
template <class Real, class Stored>
void MemoryVariables<Real, Stored>::change_pairing(std::span<double> table,
                                                   std::span<const std::size_t> elements,
                                                   bool is_odd) const {
  const Relaxation<double> exact = domain_.region.attenuation.template relaxation<double>(dt_);
  const Pairing<double> pairing = codelets::pairing_of(exact);
  const std::vector<Pair<Stored>> loss = loss_.download();
  const int solids = exact.solids;
  const int points = domain_.basis.points_per_element();
  std::vector<double> values(solids);
  std::vector<double> share(solids);
  std::vector<double> decay(solids);
  for (int l = 0; l < solids; ++l) decay[l] = is_odd ? exact.solid[l].decay : 1;
  const auto change = [&](const PointInRun& at, int c) {
    const auto number = [&](int l) -> double& {
      return table[2 * at.index(strain_planes * l + c / 2, strain_planes * solids) + c % 2];
    };
    const Pair<Stored> both = loss[at.index(0, 1)];
    const double q = static_cast<Real>(c == 0 ? both.first : both.second);
    for (int l = 0; l < solids; ++l) {
      values[l] = number(l);
      share[l] = pairing.weight[l] * codelets::per_loss(exact.solid[l].fit, q) /
                 codelets::per_loss(pairing.gain, q);
    }
    change_form(values, share, decay, is_paired_);
    for (int l = 0; l < solids; ++l) number(l) = values[l];
  };
  for (const std::size_t e : elements) {
    for (int i = 0; i < 2 * strain_planes * points; ++i)
      change({e, i % points, points}, i / points);
  }
}

/// Gives the elements that were saved in another form this one.
template <class Real, class Stored>
void MemoryVariables<Real, Stored>::convert(std::span<double> table, std::span<const Form> saved,
                                            bool is_odd) const {
  const std::size_t each = table.size() / saved.size();
  mesh::for_each_in_parallel(
      saved.size(),
      [&](std::size_t e) {
        const mesh::Element& element = domain_.blocks[group_.block].elements[group_.first + e];
        if (saved[e] == form_) return;
        if (saved[e] == Form::displacements_in_pairs)
          displacements_to_deviators(domain_.basis, element, table.subspan(e * each, each));
        if (form_ == Form::displacements_in_pairs)
          deviators_to_displacements(domain_.basis, element, table.subspan(e * each, each));
      },
      /*least_worth_a_thread=*/8);
  std::vector<std::size_t> others;
  for (std::size_t e = 0; e < saved.size(); ++e) {
    if ((saved[e] != Form::plain) != is_paired_) others.push_back(e);
  }
  if (!others.empty()) change_pairing(table, others, is_odd);
}

/// A checkpoint has the numbers as they are, so that they come back to the bit, and says for each
/// element which form that is. One of version 1 does not, and has every solid's s.
template <class Real, class Stored>
void MemoryVariables<Real, Stored>::exchange_with(runtime::Archive& archive,
                                                  std::int64_t steps_done,
                                                  const std::string& prefix) const {
  const auto id_of = [&](std::size_t e) {
    return domain_.blocks[group_.block].elements[group_.first + e].id;
  };
  runtime::Table forms{.name = "element_" + prefix + "memory_in_pairs",
                       .rows = static_cast<std::size_t>(domain_.region.mesh->element_count()),
                       .columns = 1,
                       .is_single = true,
                       .is_optional = true};
  for (std::size_t e = 0; e < group_.size; ++e)
    forms.pieces[id_of(e)] = {archive.is_saving() ? static_cast<double>(form_) : 0.0};
  archive.exchange(forms);

  std::vector<double> table = download();
  runtime::exchange(archive, prefix + "memory", planes(strain_planes * relaxation_.solids), table,
                    sizeof(Real) < sizeof(double));
  if (archive.is_saving()) return;
  std::vector<Form> saved(group_.size);
  for (std::size_t e = 0; e < group_.size; ++e)
    saved[e] = static_cast<Form>(forms.pieces[id_of(e)][0]);
  convert(table, saved, steps_done % 2 == 1);
  upload(table);
}

template class MemoryVariables<float, float>;
template class MemoryVariables<float, Half>;
template class MemoryVariables<double, double>;
template class MemoryVariables<double, Half>;

}  // namespace starsem::waves
