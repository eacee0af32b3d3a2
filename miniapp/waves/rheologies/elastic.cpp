// An isotropic solid without loss: σ = κ θ I + 2μ d.
#include "miniapp/waves/rheologies/viscoelastic.hpp"
#include "miniapp/waves/stepping/wavefield.hpp"
#include "starsem/operations/force_elastic.hpp"

namespace starsem::waves {
namespace {

template <class Real>
class Elastic : public Material<Real> {
  using Material<Real>::cells;

 public:
  using Material<Real>::Material;

  void set_model(const Material<Real>::ForEachElement& for_each_element) override {
    const View<Moduli<Real>> moduli = moduli_.fill();
    for_each_element([&](std::size_t e, std::span<const Medium> media) {
      for (std::size_t p = 0; p < media.size(); ++p) {
        const auto [kappa, mu] = cells.domain.region.attenuation.unrelaxed(media[p]);
        moduli[e * media.size() + p] = {static_cast<Real>(kappa), static_cast<Real>(mu)};
      }
    });
    preparation_ = cells.prepare(force_, {cells.on_host(), moduli, {}, {}, 0});
  }

  void add_force(Wavefield<Real>& field) const override {
    const auto& solid = field.solids[cells.group.block];
    const auto force = [this, &solid, dt = field.dt](Task& task, const Step& step) {
      task.run(force_,
               {cells.elements(task), task.read(moduli_), task.read(solid.value),
                task.modify(solid.impulse), dt, solid.advance(task, step, cells.group)},
               preparation_);
    };
    field.add_force(cells.group, force, ForceElastic<Real>::name, cells.lets_advance(force_));
  }

 private:
  runtime::Codelet<ForceElastic<Real>> force_ = cells.template codelet<ForceElastic<Real>>();
  Field<Moduli<Real>>& moduli_ =
      cells.template declare<Moduli<Real>>("moduli", cells.domain.at_points(cells.group));
  runtime::Preparation preparation_;
};

const RheologyRegistration elastic([] {
  const auto make = []<class Real>(const Cells<Real>& cells) -> std::unique_ptr<Material<Real>> {
    if (cells.domain.region.gravity || cells.group.is_in_pml()) return make_viscoelastic(cells);
    return std::make_unique<Elastic<Real>>(cells);
  };
  return Rheology{.matter = Matter::solid,
                  .number = 0,
                  .takes = [](const Medium& /*medium*/) { return true; },
                  .cost = 5,
                  .make = make,
                  .is_plain = true,
                  .has_pml = true};
});

}  // namespace
}  // namespace starsem::waves
