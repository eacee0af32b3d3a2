// A wavefield's state in a checkpoint.
//
// A row of `motion` is a tracked node's velocity and 0, or another node's momentum and 1/M. Other
// blocks track other nodes, so a row may need converting; with the same blocks, no bit changes.
#include "miniapp/waves/stepping/wavefield.hpp"

namespace starsem::waves {
namespace {

template <class Real>
std::vector<double> motion_rows(const typename Wavefield<Real>::Nodal& own,
                                const NodalConstants<Real>& constants,
                                codelets::NodalLayout layout) {
  const std::vector<Real> impulse = own.impulse.download();
  const std::vector<Real> velocity = own.velocity.download();
  const std::size_t first_tracked = constants.nodes() - velocity.size() / layout.components;
  std::vector<double> rows;
  for (std::size_t node = 0; node < constants.nodes(); ++node) {
    const Real inverse_mass = node < first_tracked ? 1 / constants.mass[node] : 0;
    for (int c = 0; c < layout.components; ++c) {
      rows.push_back(node >= first_tracked ? velocity[layout.in_field(node - first_tracked, c)]
                     : inverse_mass > 0    ? impulse[layout.in_impulse(node, c)]
                                           : 0);
    }
    rows.push_back(inverse_mass);
  }
  return rows;
}

template <class Real>
void set_motion(typename Wavefield<Real>::Nodal& own, const NodalConstants<Real>& constants,
                codelets::NodalLayout layout, const std::vector<double> rows) {
  std::vector<Real> impulse = own.impulse.download();
  std::vector<Real> velocity;
  const std::size_t first_tracked = constants.nodes() - own.velocity.size() / layout.components;
  for (std::size_t node = 0; node < constants.nodes(); ++node) {
    const double* row = &rows[node * (layout.components + 1)];
    const double inverse_mass = row[layout.components];
    const bool is_momentum = inverse_mass > 0;
    for (int c = 0; c < layout.components; ++c) {
      if (node >= first_tracked) {
        velocity.push_back(static_cast<Real>((is_momentum ? inverse_mass : 1) * row[c]));
      } else if (std::isfinite(constants.mass[node])) {
        impulse[layout.in_impulse(node, c)] =
            static_cast<Real>((is_momentum ? 1 : constants.mass[node]) * row[c]);
      }
    }
  }
  own.impulse.upload(impulse);
  own.velocity.upload(velocity);
}

}  // namespace

template <class Real>
void Wavefield<Real>::exchange_with(Archive<Real> archive) {
  for (const Matter matter : matters) {
    if (!body_.domain().kinds.has(matter)) continue;
    const std::string prefix = matter == Matter::solid ? "" : "fluid_";
    const std::size_t components = layouts[matter].components;
    archive.at_nodes({matter == Matter::solid ? "displacement" : "potential", components}, matter,
                     [&](std::size_t b) -> auto& { return blocks_[b][matter].field; });

    const bool in_halves = matter == Matter::solid && body_.stores_halves();
    for (std::size_t h = 0; h < 2 && scheme_ == Scheme::stormer3; ++h) {
      archive.at_nodes({prefix + (h == 0 ? "even_history" : "odd_history"),
                        in_halves ? 4 : components, in_halves},
                       matter,
                       [&](std::size_t b) -> auto& { return blocks_[b][matter].history[h]; });
    }

    const typename Archive<Real>::Table motion{prefix + "motion", components + 1};
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      const NodalConstants<Real>& constants = body_.blocks()[b][matter];
      if (archive.is_saving()) {
        archive.put_rows(motion, matter, b,
                         motion_rows(blocks_[b][matter], constants, layouts[matter]));
      } else {
        set_motion(blocks_[b][matter], constants, layouts[matter],
                   archive.get_rows(motion, matter, b));
      }
    }
  }

  if (spin_ != 0 && body_.domain().kinds.has(Matter::fluid)) {
    archive.at_points({"coriolis", 2, false, 1}, [&](std::size_t b, std::size_t r) -> auto& {
      return blocks_[b].coriolis[r];
    });
  }
  if (!body_.domain().kinds.has_attenuation()) return;
  archive.at_points(
      {"memory", std::size_t{2} * strain_planes * relaxation_.solids, body_.stores_halves(),
       std::size_t{strain_planes} * relaxation_.solids},
      [&](std::size_t b, std::size_t r) -> auto& { return blocks_[b].memory[r].planes; });
  if (!body_.stores_halves()) return;
  archive.at_points({"memory_range", 1, false, 1}, [&](std::size_t b, std::size_t r) -> auto& {
    return blocks_[b].memory[r].range;
  });
}

template void Wavefield<float>::exchange_with(Archive<float>);
template void Wavefield<double>::exchange_with(Archive<double>);

}  // namespace starsem::waves
