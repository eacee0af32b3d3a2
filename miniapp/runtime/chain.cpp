#include "miniapp/runtime/chain.hpp"

#include <array>

#include "miniapp/runtime/idling.hpp"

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

}  // namespace

/// An array that the chain first writes whole need have no contents, whatever it does to it later.
void Chain::add(Link link) {
  for (const Task::Access& access : link.task.accesses_) {
    const auto [entry, is_new] = place_of_.try_emplace(access.handle, accesses_.size());
    if (is_new) accesses_.push_back(access);
    Task::Mode& mode = accesses_[entry->second].mode;
    if (mode == Task::Mode::read && access.mode != mode) mode = Task::Mode::modify;
  }
  links_.push_back(std::move(link));
}

/// A mark holds a GPU up for some microseconds. So unless they are traced, successive tasks of one
/// name share a lap, which counts for the last.
bool Chain::ends_lap(const Link& link) const {
  return link.event != nullptr || &link == &links_.back() || (&link + 1)->totals != link.totals;
}

void Chain::run(void** interfaces) {
  worker_ = starpu_worker_get_id();
  const bool is_on_gpu = starpu_worker_get_type(worker_) != STARPU_CPU_WORKER;
  is_on_gpu ? stopwatch_.mark() : flush_denormals();
  std::vector<void*> own;
  for (Link& link : links_) {
    own.clear();
    for (const Task::Access& access : link.task.accesses_)
      own.push_back(interfaces[place_of_.at(access.handle)]);
    link.task.device_ = is_on_gpu ? Device::gpu : Device::cpu;
    link.task.is_running_ = true;
    link.task.interfaces_ = own.data();
    link.task.stream_ = is_on_gpu ? gpu_backend::stream() : nullptr;
    if (link.event != nullptr) link.event->start = link.trace->now();
    const auto start = Clock::now();
    link.body(link.task);
    if (!is_on_gpu) {
      link.seconds = std::chrono::duration<double>(Clock::now() - start).count();
      Idling::note_work();
    } else if (ends_lap(link)) {
      stopwatch_.mark();
    }
  }
}

void Chain::report() {
  const std::vector<double> on_device = stopwatch_.laps();
  auto lap = on_device.begin();
  for (const Link& link : links_) {
    const double seconds = lap != on_device.end() && ends_lap(link) ? *lap++ : link.seconds;
    const Variant* variant = link.task.main_variant_;
    if (variant == nullptr) continue;
    TaskTotals& totals = (*link.totals)[variant->device];
    totals.variant = variant->name;
    totals.count += 1;
    totals.seconds += seconds;
    if (link.event == nullptr) continue;
    link.event->lane = worker_name(worker_);
    link.event->variant = variant->name;
    link.event->end = link.event->start + seconds;
  }
}

}  // namespace starsem::runtime
