#include "miniapp/waves/recorder.hpp"

namespace starsem::waves {

template <class Real>
Recorder<Real>::Recorder(const Solid<Real>& solid, std::int64_t steps)
    : solid_(solid),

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
  submitted_ = step + 1;
  if (submitted_ % batch_steps == 0) ship();
}

template <class Real>
void Recorder<Real>::ship() {
  if (shipped_ == submitted_) return;
  for (BlockReceivers& block : blocks_) {
    if (block.receivers.empty()) continue;
    // The batch before is further back than submission runs ahead, so this does not wait.
    if (block.arriving.size() > 1) unpack_oldest_batch(block);
    block.arriving.push_back({shipped_, submitted_, block.batch.download_later()});
  }
  shipped_ = submitted_;
}

template <class Real>
void Recorder<Real>::unpack_oldest_batch(BlockReceivers& block) {
  Shipment& shipment = block.arriving.front();
  const std::vector<codelets::Sample<Real>> batch = shipment.batch.get();
  const codelets::Sample<Real>* sample =
      &batch[shipment.first % batch_steps * block.receivers.size()];
  for (std::int64_t step = shipment.first; step < shipment.end; ++step) {
    for (const std::size_t receiver : block.receivers) {
      const auto& [displacement, velocity, acceleration, pressure] = *sample++;
      seismograms_[receiver].push_back({cast<double>(displacement), cast<double>(velocity),
                                        cast<double>(acceleration), pressure});
    }
  }
  block.arriving.pop_front();
}

template <class Real>
std::vector<Seismogram>& Recorder<Real>::seismograms() {
  ship();
  for (BlockReceivers& block : blocks_) {
    while (!block.arriving.empty()) unpack_oldest_batch(block);
  }
  return seismograms_;
}

template <class Real>
void Recorder<Real>::resume(const std::vector<Seismogram>& seismograms, std::int64_t steps) {
  seismograms_ = seismograms;
  submitted_ = shipped_ = steps;
}

template class Recorder<float>;
template class Recorder<double>;

}  // namespace starsem::waves
