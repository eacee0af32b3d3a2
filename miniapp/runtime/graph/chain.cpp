#include "miniapp/runtime/graph/chain.hpp"

#include <algorithm>
#include <array>
#include <future>

#include "mesh/host/parallel.hpp"
#include "miniapp/runtime/fields/strands.hpp"
#include "miniapp/runtime/machine/idling.hpp"

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

namespace starsem::runtime {
namespace {

/// The field ahead of a wavefront is full of denormal numbers, which would slow a core manyfold.
void flush_denormals() {
#ifdef __x86_64__
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
#endif
}

std::string worker_name(int worker) {
  std::array<char, 128> name{};
  starpu_worker_get_name(worker, name.data(), name.size());
  return name.data();
}

void call(Link& link, void** interfaces, Device device, void* stream) {
  if (link.event != nullptr) link.event->start = link.trace->now();
  const Strands::Scope scope(link.strand);
  link.task.start(device, interfaces, stream);
  link.body(link.task);
}

void run_on_cpu(Link& link, void** interfaces, const Worker& worker) {
  const auto start = Clock::now();
  call(link, interfaces, Device::cpu, nullptr);
  link.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  link.pace().add(worker, link.step, link.seconds, link.task.bytes());
  Idling::note_work();
}

void queue_on_gpu(Link& link, void** interfaces) {
  void* stream = gpu_backend::stream(link.mark.stream);
  for (const gpu_backend::Mark& other : link.after) gpu_backend::wait(link.mark.stream, other);
  if (link.is_timed) link.stopwatch.click(stream);
  call(link, interfaces, Device::gpu, stream);
  if (link.is_timed) link.stopwatch.click(stream);
  if (link.is_marked) gpu_backend::set(link.mark);
}

/// Small shots side by side end their kernels faster than one thread launches them.
int launch_threads() {
  static const int count = std::min(strands_per_turn, static_cast<int>(mesh::usable_cores()));
  return count;
}

/// For links that need nothing but the order of their own streams.
void queue_from_threads(std::span<Link> links, void** interfaces) {
  std::array<void*, gpu_backend::stream_count> streams{};
  for (const Link& link : links) {
    void*& stream = streams[link.mark.stream];
    if (stream == nullptr) stream = gpu_backend::stream(link.mark.stream);
  }
  const auto queue = [&, card = starpu_worker_get_devid(starpu_worker_get_id())](int thread) {
    gpu_backend::enter_card(card);
    for (Link& link : links) {
      if (link.mark.stream % launch_threads() == thread)
        call(link, interfaces, Device::gpu, streams[link.mark.stream]);
    }
  };
  std::vector<std::future<void>> others;
  for (int thread = 1; thread < launch_threads(); ++thread)
    others.push_back(std::async(std::launch::async, queue, thread));
  queue(0);
  for (std::future<void>& other : others) other.get();
}

void queue_on_gpu(std::span<Link> links, void** interfaces) {
  constexpr std::size_t least_worth_threads = 128;
  const auto is_bound = [](const Link& link) {
    return link.is_timed || link.is_marked || !link.after.empty() || link.place.block < 0;
  };
  while (!links.empty()) {
    const auto end = std::max(std::ranges::find_if(links, is_bound), links.begin() + 1);
    const std::span<Link> part(links.begin(), end);
    if (launch_threads() > 1 && part.size() >= least_worth_threads &&
        std::ranges::any_of(part, &Link::strand)) {
      queue_from_threads(part, interfaces);
    } else {
      for (Link& link : part) queue_on_gpu(link, interfaces);
    }
    links = links.subspan(part.size());
  }
}

}  // namespace

/// An array that the chain first writes whole need have no contents, whatever it does to it later.
std::uint32_t Chain::position_of(const Task::Access& access) {
  const auto [entry, is_new] = position_of_.try_emplace(access.handle, accesses_.size());
  if (is_new) accesses_.push_back(access);
  Task::Mode& mode = accesses_[entry->second].mode;
  if (mode == Task::Mode::read && access.mode != mode) mode = Task::Mode::modify;
  return entry->second;
}

void Chain::add(Link link) {
  for (Task::Access& access : link.task.accesses()) access.position = position_of(access);
  if (link.account != nullptr) bytes_[&link.pace()] += link.task.bytes();
  links_.push_back(std::move(link));
}

void Chain::hold(Task::Access access) {
  if (access.mode == Task::Mode::write) access.mode = Task::Mode::modify;
  position_of(access);
}

bool Chain::can_run_on(int worker) const {
  const int chosen = stint.worker;
  return chosen == Stint::unplaced || chosen == worker;
}

double Chain::seconds_on(const Worker& worker) const {
  double seconds = 0;
  for (const auto& [pace, bytes] : bytes_) seconds += pace->seconds(worker, bytes);
  return seconds;
}

/// A policy sees only the chains that are ready. So the first of a stint also counts what the whole
/// would lose against the best worker, beside the blocks that stay on each.
double Chain::cost_on(int worker) const {
  const double own = seconds_on(worker_numbered(worker));
  if (!stint.settles || stint.worker != Stint::unplaced) return own;
  std::vector<double> whole(starpu_worker_get_count());
  for (int id = 0; id < std::ssize(whole); ++id) {
    for (const Chain& chain : stint.chains) whole[id] += chain.seconds_on(worker_numbered(id));
    whole[id] *= 1 + stint.ledger.other_blocks_on(id, stint.place.block);
  }
  return own + whole[worker] - std::ranges::min(whole);
}

void Chain::run(void** interfaces) {
  const Worker worker = worker_numbered(starpu_worker_get_id());
  if (stint.worker.exchange(worker.id) == Stint::unplaced && stint.settles)
    stint.ledger.settle(stint.place.block, worker.id);
  start_ = stint.ledger.start();
  if (worker.device == Device::cpu) {
    flush_denormals();
    for (Link& link : links_) run_on_cpu(link, interfaces, worker);
  } else {
    queue_on_gpu(links_, interfaces);
    gpu_backend::end_task_after(awaited);
  }
}

void Chain::report() {
  if (links_.front().transfer) return;
  const Worker worker = worker_numbered(stint.worker);
  double seconds = 0;  // but for those beside the blocks' streams
  for (Link& link : links_) {
    if (worker.device == Device::gpu && link.is_timed) {
      link.seconds = link.stopwatch.seconds();
      link.pace().add(worker, link.step, link.seconds, link.task.bytes());
    } else if (worker.device == Device::gpu) {
      link.seconds = link.pace().seconds(worker, link.task.bytes());
    }
    if (link.mark.stream != gpu_backend::message_stream) seconds += link.seconds;
    const Variant* variant = link.task.main_variant();
    if (variant == nullptr) continue;
    TaskTotals& totals = link.account->totals[variant->device];
    totals.variant = variant->name;
    totals.count += 1;
    totals.seconds += link.seconds;
    if (link.event == nullptr) continue;
    link.event->lane = worker_name(worker.id);
    link.event->variant = variant->name;
    link.event->end = link.event->start + link.seconds;
  }
  stint.ledger.note_chain(worker, start_, seconds);
}

}  // namespace starsem::runtime
