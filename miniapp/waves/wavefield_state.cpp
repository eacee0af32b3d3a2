// A wavefield's state in a checkpoint.
//
// A row of `motion` is a tracked node's velocity and 0, or another node's momentum and 1/M. Other
// blocks track other nodes, so a row may need converting; with the same blocks, no bit changes.
#include "miniapp/waves/wavefield.hpp"

namespace starsem::waves {
namespace {

constexpr std::array history_names{"even_history", "odd_history"};

}  // namespace

template <class Real>
void Wavefield<Real>::save_to(SavedState& state) const {
  const auto new_block = [&](const char* name, std::size_t columns) -> std::vector<double>& {
    state.at_nodes[name].columns = columns;
    return state.at_nodes[name].blocks.emplace_back();
  };
  for (const Block& block : blocks_) {
    append_reals<Real>(new_block("displacement", 3), block.displacement);
    std::vector<double>& motion = new_block("motion", 4);
    append_reals<Real>(motion, block.impulse);
    motion.resize(4 * (block.impulse.size() - block.velocity.size()));
    for (const Vec3<Real>& v : block.velocity.download())
      motion.insert(motion.end(), {v.x, v.y, v.z, 0});
    for (std::size_t h = 0; h < 2 && scheme_ == Scheme::stormer3; ++h) {
      append_reals<Real>(new_block(history_names[h], 3), block.history[h]);
    }
  }
}

template <class Real>
void Wavefield<Real>::restore_from(const SavedState& state) {
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const auto reals = [&](const char* name) { return state.at_nodes.at(name).blocks[b].data(); };
    Block& block = blocks_[b];
    upload_reals<Real>(block.displacement, reals("displacement"));
    for (std::size_t h = 0; h < 2 && scheme_ == Scheme::stormer3; ++h) {
      upload_reals<Real>(block.history[h], reals(history_names[h]));
    }

    std::vector<Impulse<Real>> impulse = block.impulse.download();
    std::vector<Vec3<Real>> velocity;
    const double* row = reals("motion");
    for (std::size_t node = 0; node < impulse.size(); ++node, row += 4) {
      const Point motion{row[0], row[1], row[2]};
      const bool is_momentum = row[3] > 0;
      if (node + block.velocity.size() >= impulse.size()) {
        velocity.push_back(cast<Real>((is_momentum ? row[3] : 1) * motion));
      } else {
        impulse[node].sum =
            cast<Real>((is_momentum ? 1 : 1.0 / impulse[node].inverse_mass) * motion);
      }
    }
    block.impulse.upload(impulse);
    block.velocity.upload(velocity);
  }
}

template void Wavefield<float>::save_to(SavedState&) const;
template void Wavefield<double>::save_to(SavedState&) const;
template void Wavefield<float>::restore_from(const SavedState&);
template void Wavefield<double>::restore_from(const SavedState&);

}  // namespace starsem::waves
