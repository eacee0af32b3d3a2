#pragma once

#include "miniapp/waves/domain/body.hpp"

namespace starsem::waves {

/// Planes of strains at the points of a run, in the storage in use; see ForceViscoelastic.
template <class Real>
struct StoredStrains {
  Array<Real> planes, range;

  /// The sizes of the two for so many strains per point; none if the run does not attenuate.
  static std::array<std::size_t, 2> sizes(const Body<Real>& body, const ElementRun<Real>& run,
                                          int strains) {
    const std::size_t points = attenuates(run.kind) && strains > 0 ? run.plane_items() : 0;
    const std::size_t pairs = points * strain_planes * strains;
    if (body.stores_halves()) return {reals_for<Real, Pair<Half>>(pairs), points};
    return {2 * pairs, 0};
  }
};

/// What the kernels need of one step. It takes memory once it is allocated or written.
template <class Real>
struct Snapshot {
  struct Motion {
    Array<Real> field, acceleration;
  };

  struct Block : PerMatter<Motion> {
    std::vector<StoredStrains<Real>> felt_strain;  ///< of each run

    std::vector<Array<Real>*> arrays() {
      std::vector all{&this->solid.field, &this->solid.acceleration, &this->fluid.field,
                      &this->fluid.acceleration};
      for (StoredStrains<Real>& strain : felt_strain)
        all.insert(all.end(), {&strain.planes, &strain.range});
      return all;
    }
  };

  /// Only a forward field's felt strain is needed.
  Snapshot(const Body<Real>& body, bool is_forward) : blocks(body.blocks().size()) {
    for (std::size_t b = 0; b < blocks.size(); ++b) {
      for (const Matter matter : matters) {
        const std::size_t reals = layouts[matter].components * body.blocks()[b][matter].nodes();
        blocks[b][matter] = {Array<Real>(reals), Array<Real>(reals)};
      }
      for (const ElementRun<Real>& run : body.blocks()[b].runs) {
        const auto [planes, range] = StoredStrains<Real>::sizes(body, run, is_forward ? 1 : 0);
        blocks[b].felt_strain.push_back({Array<Real>(planes), Array<Real>(range)});
      }
    }
  }

  std::vector<Array<Real>*> arrays(std::size_t b) { return blocks[b].arrays(); }

  std::vector<Block> blocks;
};

}  // namespace starsem::waves
