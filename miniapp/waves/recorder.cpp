#include "miniapp/waves/recorder.hpp"

namespace starsem::waves {

template <class Real>
Recorder<Real>::Recorder(const Solid<Real>& solid, std::int64_t steps)
    : solid_(solid),
      steps_(steps),
      blocks_(solid.blocks().size()),
      seismograms_(solid.subdomain().receivers.size()) {
  const Subdomain& subdomain = solid.subdomain();
  std::vector<std::vector<codelets::Tap<Real>>> taps(blocks_.size());
  for (std::size_t r = 0; r < subdomain.receivers.size(); ++r) {
    const auto& [index, location] = subdomain.receivers[r];
    const mesh::Element& element = subdomain.element_at(location);
    const double kappa =
        subdomain.problem.model(element, subdomain.problem.receivers[index].position).kappa;
    const auto nodes = subdomain.blocks[location.block].nodes_of(location.element);
    const auto functions =
        mesh::shape_functions(subdomain.basis, element.shape, location.reference);
    for (std::size_t a = 0; a < nodes.size(); ++a) {
      taps[location.block].push_back({nodes[a], static_cast<Real>(functions[a].value),
                                      cast<Real>(-kappa * functions[a].gradient)});
    }
    blocks_[location.block].receivers.push_back(r);
    seismograms_[r].reserve(steps);
  }
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    blocks_[b].taps = Array<codelets::Tap<Real>>(taps[b]);
    blocks_[b].batch = Array<codelets::Sample<Real>>(batch_steps * blocks_[b].receivers.size());
    solid.submit_copy(b, nullptr, blocks_[b].batch);
  }
}

template <class Real>
void Recorder<Real>::record(Task& task, std::size_t block, std::int64_t step,
                            const UpdateSolid<Real>& update) {
  BlockReceivers& own = blocks_[block];
  const std::size_t count = own.receivers.size();
  if (count == 0) return;
  task.run(solid_.codelets().record,
           {.taps = task.read(own.taps),
            .displacement = update.displacement,
            .impulse = update.impulse,
            .velocity = update.velocity,
            .damping = update.damping,
            .samples = task.modify(own.batch).slice(step % batch_steps * count, count),
            .dt = update.dt});
}

template <class Real>
void Recorder<Real>::step_submitted(std::int64_t step) {
  if ((step + 1) % batch_steps != 0 && step + 1 != steps_) return;
  for (BlockReceivers& block : blocks_) {
    if (block.receivers.empty()) continue;
    // The batch before is further back than submission runs ahead, so this does not wait.
    if (block.arriving.size() > 1) unpack_oldest_batch(block);
    block.arriving.push_back(block.batch.download_later());
  }
}

template <class Real>
void Recorder<Real>::unpack_oldest_batch(BlockReceivers& block) {
  const std::vector<codelets::Sample<Real>> batch = block.arriving.front().get();
  block.arriving.pop_front();
  for (std::size_t i = 0; i < batch.size(); ++i) {
    Seismogram& seismogram = seismograms_[block.receivers[i % block.receivers.size()]];
    if (std::ssize(seismogram) == steps_) break;
    seismogram.push_back({cast<double>(batch[i].displacement), cast<double>(batch[i].velocity),
                          cast<double>(batch[i].acceleration), batch[i].pressure});
  }
}

template <class Real>
std::vector<Seismogram> Recorder<Real>::take_seismograms() {
  for (BlockReceivers& block : blocks_) {
    while (!block.arriving.empty()) unpack_oldest_batch(block);
  }
  return std::move(seismograms_);
}

template class Recorder<float>;
template class Recorder<double>;

}  // namespace starsem::waves
