#include "miniapp/runtime/comm/halo.hpp"

namespace starsem::runtime {
namespace {

/// Sums of one term each, which copy the items of a part. All blocks use the first of them, so the
/// tables stay in a cache.
mesh::Gather copy_for(const mesh::HaloPlan& plan) {
  if (!plan.outboxes.empty()) return {};
  std::size_t most = 0;
  for (const mesh::Gather& sums : plan.sums) most = std::max(most, sums.size());
  mesh::Gather gather;
  for (LocalId item = 0; item < static_cast<LocalId>(most); ++item) {
    gather.terms.push_back({0, item});
    gather.first_term.push_back(item + 1);
  }
  return gather;
}

}  // namespace

template <class Real>
Halo<Real>::Halo(const Engine& engine, const mesh::HaloPlan& plan,
                 const Codelet<Assemble<Real>>& codelet, int components, int stride)
    : engine_(engine),
      codelet_(codelet),
      components_(components),
      stride_(stride),
      channel_(engine.graph().open_channel()),
      copy_(tables_of(copy_for(plan))) {
  for (const mesh::Gather& sums : plan.sums) sums_.push_back(tables_of(sums));
  for (const mesh::Gather& outbox : plan.outboxes) outboxes_.push_back(tables_of(outbox));
  for (const mesh::Gather& items : plan.outboxes.empty() ? plan.sums : plan.outboxes)
    boxes_.emplace_back(items.size() * components);
  for (const mesh::Peer& peer : plan.peers) {
    boxes_.emplace_back(peer.inbox_size * components);
    messages_.push_back(
        {peer.rank, tables_of(peer.message), Array<Real>(peer.message.terms.size() * components)});
  }
}

template <class Real>
auto Halo<Real>::tables_of(const mesh::Gather& gather) const -> Tables {
  Assemble<Real> on_host{};
  on_host.first_term = view_of(gather.first_term);
  on_host.terms = view_of(gather.terms);
  return {gather.boxes, Array<LocalId>(gather.first_term), Array<Term>(gather.terms),
          codelet_.prepare(on_host, engine_.devices())};
}

template <class Real>
void Halo<Real>::add(Task& task, const Tables& tables, const std::vector<View<const Real>>& parts,
                     int part_stride, View<Real> sums, int sum_stride) const {
  task.run(codelet_,
           {.components = components_,
            .part_stride = part_stride,
            .sum_stride = sum_stride,
            .parts = view_of(parts),
            .first_term = task.read(tables.first_term).slice(0, sums.size / sum_stride + 1),
            .terms = task.read(tables.terms),
            .sums = sums},
           tables.preparation);
}

template <class Real>
void Halo<Real>::add_boxes(Task& task, const Tables& tables, View<Real> sums,
                           int sum_stride) const {
  std::vector<View<const Real>> parts;
  parts.reserve(tables.boxes.size());
  for (const int box : tables.boxes) parts.push_back(task.read(boxes_[box]));
  add(task, tables, parts, components_, sums, sum_stride);
}

template <class Real>
void Halo<Real>::publish(Task& task, std::size_t block, View<const Real> shared) {
  add(task, outboxes_.empty() ? copy_ : outboxes_[block], {shared}, stride_,
      task.write(boxes_[block]), components_);
}

template <class Real>
void Halo<Real>::exchange() {
  if (messages_.empty()) return;
  Place place = engine_.place_of(0);
  place.block = -1;
  const auto pack = [this, place](Task& task) {
    // MPI's thread polls while a receive is posted, and takes from CPU workers the cores and caches
    // that they share with it. Claiming the inboxes holds the receives back until the sends go too.
    for (std::size_t box = boxes_.size() - messages_.size(); box < boxes_.size(); ++box) {
      if (place.worker.device == Device::cpu) task.write(boxes_[box]);
    }
    for (Message& message : messages_) {
      add_boxes(task, message.tables, task.write(message.values), components_);
    }
  };
  engine_.graph().submit("assemble_messages", place, pack, Priority::urgent);
  for (std::size_t peer = 0; peer < messages_.size(); ++peer) {
    const Message& message = messages_[peer];
    Array<Real>& inbox = boxes_[boxes_.size() - messages_.size() + peer];
    if (!inbox.empty()) engine_.graph().receive(inbox, message.rank, channel_);
    if (!message.values.empty()) engine_.graph().send(message.values, message.rank, channel_);
  }
}

template <class Real>
void Halo<Real>::assemble(Task& task, std::size_t block, View<Real> shared) {
  add_boxes(task, sums_[block], shared, stride_);
}

template <class Real>
void Halo<Real>::sum_on_host(std::vector<std::vector<Real>>& shared) {
  std::vector<Array<Real>> arrays(shared.size());
  const WaitForTasks wait;
  for (std::size_t b = 0; b < shared.size(); ++b) {
    if (shared[b].empty()) continue;
    arrays[b] = Array<Real>(shared[b]);
    engine_.graph().submit("assemble", engine_.place_of(b),
                           [&, b](Task& task) { publish(task, b, task.read(arrays[b])); });
  }
  exchange();
  for (std::size_t b = 0; b < shared.size(); ++b) {
    if (shared[b].empty()) continue;
    engine_.graph().submit("assemble", engine_.place_of(b),
                           [&, b](Task& task) { assemble(task, b, task.modify(arrays[b])); });
    shared[b] = arrays[b].download();
  }
}

template class Halo<float>;
template class Halo<double>;

}  // namespace starsem::runtime
