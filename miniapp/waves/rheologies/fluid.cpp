// A fluid without viscosity or loss. Its stiffness is k = c²/ρ, with Region::fluid_weight()'s c.
#include "miniapp/waves/rheologies/stretching.hpp"
#include "starsem/operations/force_acoustic.hpp"
#include "starsem/operations/force_curved_fluid.hpp"

namespace starsem::waves {
namespace {

template <class Real, template <class> class Operation>
class Fluid : public Material<Real> {
  using Material<Real>::cells;
  using Force = Operation<Real>;
  static constexpr bool is_curved = std::is_same_v<Force, ForceCurvedFluid<Real>>;
  static constexpr bool is_in_pml = std::is_same_v<Force, ForcePmlFluid<Real>>;
  static constexpr bool is_in_planes = is_curved || is_in_pml;

 public:
  using Material<Real>::Material;

  void set_model(const Material<Real>::ForEachElement& for_each_element) override {
    const View<Real> stiffness = stiffness_.fill();
    for_each_element([&](std::size_t e, std::span<const Medium> media) {
      for (PointInRun at{e, 0, static_cast<int>(media.size())}; at.point < std::ssize(media);
           ++at.point) {
        stiffness[is_in_planes ? at.index(0, 1) : at.index()] =
            static_cast<Real>(cells.domain.region.fluid_stiffness(media[at.point]));
      }
    });
    stretching_.set_damping();
    preparation_ = cells.prepare(force_, arguments(cells.on_host(), stiffness));
  }

  void add_force(Wavefield<Real>& field) const override {
    auto& coriolis = field.fields.template declare<Pair<Real>>(
        "coriolis", Role::state, cells.domain.in_planes(cells.group, 1).only_if(field.spin != 0));
    const auto& fluid = field.fluids[cells.group.block];
    const auto force = [&, this, stretch = stretching_.add_to(field)](Task& task,
                                                                      const Step& step) {
      Force all = arguments(cells.elements(task), task.read(stiffness_));
      if constexpr (is_curved) {
        all.coriolis = task.modify(coriolis);
        all.spin = field.spin;
      }
      all.potential = task.read(fluid.value);
      all.impulse = task.modify(fluid.impulse);
      all.dt = field.dt;
      if constexpr (is_in_pml) {
        all.stretch = stretch(task);
      } else {
        all.advance = fluid.advance(task, step, cells.group);
      }
      task.run(force_, all, preparation_);
    };
    field.add_force(cells.group, force, Force::name, cells.lets_advance(force_));
  }

 private:
  static Force arguments(const Elements<Real>& elements, View<const Real> stiffness) {
    if constexpr (is_curved) {
      return {elements, stiffness, {}, 0, {}, {}, 0};
    } else if constexpr (is_in_pml) {
      return {elements, stiffness, {}, {}, {}, 0};
    } else {
      return {elements, stiffness, {}, {}, 0};
    }
  }

  runtime::Codelet<Force> force_ = cells.template codelet<Force>();
  Field<Real>& stiffness_ = cells.template declare<Real>(
      "stiffness",
      is_in_planes ? cells.domain.in_planes(cells.group, 1) : cells.domain.at_points(cells.group));
  Stretching<Real> stretching_{cells};
  runtime::Preparation preparation_;
};

const RheologyRegistration acoustic([] {
  const auto make = []<class Real>(const Cells<Real>& cells) -> std::unique_ptr<Material<Real>> {
    if (cells.group.is_in_pml()) return std::make_unique<Fluid<Real, ForcePmlFluid>>(cells);
    if (cells.group.is_curved) return std::make_unique<Fluid<Real, ForceCurvedFluid>>(cells);
    return std::make_unique<Fluid<Real, ForceAcoustic>>(cells);
  };
  return Rheology{.matter = Matter::fluid,
                  .number = 0,
                  .takes = [](const Medium& /*medium*/) { return true; },
                  .cost = 2,
                  .make = make,
                  .is_plain = true,
                  .has_pml = true};
});

}  // namespace
}  // namespace starsem::waves
