#include "miniapp/waves/rheologies/viscoelastic.hpp"

#include <atomic>

#include "codelets/waves/force/viscoelastic.hpp"
#include "mesh/geometry/quadrature.hpp"
#include "miniapp/waves/rheologies/memory_variables.hpp"
#include "miniapp/waves/rheologies/stretching.hpp"
#include "starsem/operations/force_curved_solid.hpp"
#include "starsem/operations/strain.hpp"

namespace starsem::waves {
namespace {

/// In the order of `gravity_planes`.
std::array<double, 6> gravity_terms(const Region& region, const Point& x, double density) {
  const double radius = mesh::length(x);
  const Point up = radius > 0 ? (1 / radius) * x : Point{};
  const double slope = region.gravity(radius);
  return {up.x,
          up.y,
          up.z,
          density * slope * radius,
          density * slope,
          density * (four_pi_g * density - 3 * slope)};
}

/// ForceViscoelastic describes its arrays.
template <class Real, class Stored, template <class, class> class Force>
class Viscoelastic : public Material<Real> {
  using Material<Real>::cells;
  using Planes = Field<Pair<Stored>>;

 public:
  using Material<Real>::Material;

  void set_model(const Material<Real>::ForEachElement& for_each_element) override {
    const Host host{moduli_.fill(),  loss_.fill(),  anisotropy_.fill(), orthotropic_.fill(),
                    oblique_.fill(), units_.fill(), gravity_.fill()};
    stretching_.set_damping();
    has_bulk_loss_ = has_varying_loss_ = is_oblique_ = false;
    for_each_element([&](std::size_t e, std::span<const Medium> media) { store(host, e, media); });
    ForceViscoelastic<Real, Stored> on_host{};
    on_host.elements = cells.on_host();
    on_host.moduli = host.moduli;
    on_host.units = host.units;
    on_host.anisotropy = host.anisotropy;
    on_host.loss = host.loss;
    on_host.packed.orthotropic = host.orthotropic;
    if (is_oblique_) on_host.packed.oblique = host.oblique;
    preparation_ = cells.prepare(force_, completed(on_host, host.gravity, {}));
  }

  void add_force(Wavefield<Real>& field) const override {
    const MemoryVariables<Real, Stored> memory(field, cells.group, loss_, packs_, loss_kind());
    if (!is_oblique_) field.spared_bytes += static_cast<double>(oblique_.bytes());
    const auto& solid = field.solids[cells.group.block];
    const auto force = [&solid, this, memory, dt = field.dt, stretch = stretching_.add_to(field)](
                           Task& task, const Step& step) {
      ForceViscoelastic<Real, Stored> arguments{};
      arguments.elements = cells.elements(task);
      arguments.moduli = task.read(moduli_);
      arguments.units = task.read(units_);
      arguments.anisotropy = task.read(anisotropy_);
      arguments.packed.orthotropic = task.read(orthotropic_);
      if (is_oblique_) arguments.packed.oblique = task.read(oblique_);
      arguments.loss = task.read(loss_);
      memory.hand_to(arguments, task, step);
      arguments.displacement = task.read(solid.value);
      arguments.impulse = task.modify(solid.impulse);
      arguments.dt = dt;
      arguments.advance = solid.advance(task, step, cells.group);
      task.run(force_, completed(arguments, task.read(gravity_), stretch(task)), preparation_);
    };
    field.add_force(cells.group, force, Force<Real, Stored>::name,
                    !cells.group.is_in_pml() && cells.lets_advance(force_));
  }

 private:
  struct Host {
    View<Pair<Stored>> moduli, loss, anisotropy, orthotropic, oblique;
    View<Moduli<Real>> units;
    View<Pair<Real>> gravity;
  };

  static Force<Real, Stored> completed(const ForceViscoelastic<Real, Stored>& arguments,
                                       View<const Pair<Real>> gravity,
                                       const Stretch<Real>& stretch) {
    if constexpr (requires { &Force<Real, Stored>::gravity; }) {
      return {arguments, gravity};
    } else if constexpr (requires { &Force<Real, Stored>::stretch; }) {
      return {arguments, stretch};
    } else {
      return arguments;
    }
  }

  LossKind loss_kind() const {
    if (has_bulk_loss_) return LossKind::any;
    const bool is_plain =
        !cells.group.is_curved && !cells.group.is_in_pml() && !rheology_.is_anisotropic;
    return is_plain && !has_varying_loss_ ? LossKind::uniform_shear : LossKind::shear;
  }

  Extent planes(int count, bool is_needed = true) const {
    return domain_.in_planes(cells.group, count).only_if(is_needed);
  }

  static Pair<Stored> pair(double first, double second) {
    return {Stored(static_cast<Real>(first)), Stored(static_cast<Real>(second))};
  }

  /// Returns whether any of the entries is not 0.
  static bool store_entries(View<Pair<Stored>> planes, codelets::Entries held, const PointInRun& at,
                            const Stiffness& c, double unit) {
    if (planes.empty()) return false;
    std::array<double, 2 * stiffness_planes> own{};
    int count = 0;
    for_each_entry([&](int entry, int i, int j) {
      if (holds(held, i, j)) own[count++] = c[entry] / unit;
    });
    for (int i = 0; i < count; i += 2)
      planes[at.index(i / 2, planes_for(held))] = pair(own[i], own[i + 1]);
    return own != decltype(own){};
  }

  /// Halves hold each modulus over the element's largest, so a uniform element loses nothing.
  void store(const Host& host, std::size_t e, std::span<const Medium> media) {
    const Region& region = domain_.region;
    Moduli<double> unit{1, 1};
    if (is_half<Stored>) {
      unit = {0, 0};
      for (const Medium& medium : media) {
        const Moduli<double> moduli = region.attenuation.unrelaxed(medium);
        unit = {std::max(unit.kappa, moduli.kappa), std::max(unit.mu, moduli.mu)};
      }
      host.units[e] = {static_cast<Real>(unit.kappa), static_cast<Real>(unit.mu)};
    }
    const mesh::Element& element =
        domain_.blocks[cells.group.block].elements[cells.group.first + e];
    mesh::for_each_reference_point(domain_.basis, [&](int point, const Point& r,
                                                      double /*weight*/) {
      const PointInRun at{e, point, static_cast<int>(media.size())};
      const Medium& medium = media[point];
      const Moduli<double> moduli = region.attenuation.unrelaxed(medium);
      host.moduli[at.index(0, 1)] = pair(moduli.kappa / unit.kappa, moduli.mu / unit.mu);
      if (rheology_.attenuates) host.loss[at.index(0, 1)] = pair(medium.loss.kappa, medium.loss.mu);
      if (medium.loss.kappa != 0 && !has_bulk_loss_) has_bulk_loss_ = true;
      if (medium.loss.mu != media[0].loss.mu && !has_varying_loss_) has_varying_loss_ = true;
      if (region.gravity)
        store_planes(host.gravity, at, gravity_terms(region, element.position(r), medium.density));
      if (!rheology_.is_anisotropic || !medium.anisotropy) return;
      const Stiffness& c = medium.anisotropy->remainder;
      using enum codelets::Entries;
      store_entries(host.anisotropy, all, at, c, unit.kappa);
      store_entries(host.orthotropic, orthotropic, at, c, unit.kappa);
      if (store_entries(host.oblique, oblique, at, c, unit.kappa) && !is_oblique_)
        is_oblique_ = true;
    });
  }

  const Domain& domain_ = cells.domain;
  const Rheology& rheology_ = *cells.group.rheology;
  runtime::Codelet<Force<Real, Stored>> force_ = cells.template codelet<Force<Real, Stored>>();
  bool packs_ = std::ranges::all_of(domain_.engine.workers, [this](const runtime::Worker& worker) {
    return force_.variant(worker.device).takes_packed;
  });
  /// In any element of the group.
  std::atomic<bool> has_bulk_loss_ = true, has_varying_loss_ = true, is_oblique_ = true;
  Planes& moduli_ = cells.template declare<Pair<Stored>>("moduli", planes(1));
  Planes& loss_ = cells.template declare<Pair<Stored>>("loss", planes(1, rheology_.attenuates));
  Planes& anisotropy_ = cells.template declare<Pair<Stored>>(
      "anisotropy", planes(stiffness_planes, rheology_.is_anisotropic && !packs_));
  Planes& orthotropic_ = cells.template declare<Pair<Stored>>(
      "orthotropic", planes(orthotropic_planes, rheology_.is_anisotropic&& packs_));
  Planes& oblique_ = cells.template declare<Pair<Stored>>(
      "oblique", planes(oblique_planes, rheology_.is_anisotropic&& packs_));
  Field<Moduli<Real>>& units_ = cells.template declare<Moduli<Real>>(
      "units", domain_.list(cells.group, is_half<Stored> ? cells.group.size : 0));
  Field<Pair<Real>>& gravity_ = cells.template declare<Pair<Real>>(
      "gravity", planes(gravity_planes, domain_.region.gravity != nullptr));
  Stretching<Real> stretching_{cells};
  runtime::Preparation preparation_;
};

template <bool Attenuates, bool IsAnisotropic>
Rheology describe() {
  const auto takes = [](const Medium& medium) {
    return medium.loss.any() == Attenuates && medium.anisotropy.has_value() == IsAnisotropic;
  };
  return {.matter = Matter::solid,
          .number = (Attenuates ? 1 : 0) + (IsAnisotropic ? 2 : 0),
          .takes = takes,
          .cost = 5 + (Attenuates ? 8 : 0) + (IsAnisotropic ? 5 : 0),  // by the bytes that move
          .make = [](const auto& cells) { return make_viscoelastic(cells); },
          .attenuates = Attenuates,
          .is_anisotropic = IsAnisotropic,
          .has_pml = true};
}

const RheologyRegistration attenuating(describe<true, false>);
const RheologyRegistration anisotropic(describe<false, true>);
const RheologyRegistration attenuating_anisotropic(describe<true, true>);

}  // namespace

template <class Real>
std::unique_ptr<Material<Real>> make_viscoelastic(const Cells<Real>& cells) {
  if (cells.group.is_in_pml())
    return std::make_unique<Viscoelastic<Real, Real, ForcePmlSolid>>(cells);
  const auto make = [&]<class Stored>(Stored) -> std::unique_ptr<Material<Real>> {
    if (cells.group.is_curved)
      return std::make_unique<Viscoelastic<Real, Stored, ForceCurvedSolid>>(cells);
    return std::make_unique<Viscoelastic<Real, Stored, ForceViscoelastic>>(cells);
  };
  return cells.domain.stores_halves() ? make(Half{}) : make(Real{});
}

template std::unique_ptr<Material<float>> make_viscoelastic(const Cells<float>&);
template std::unique_ptr<Material<double>> make_viscoelastic(const Cells<double>&);

}  // namespace starsem::waves
