// The GPU back end of a CUDA or HIP build.
#include <algorithm>
#include <array>

#include "miniapp/runtime/gpu/backend.hpp"
#include "miniapp/runtime/gpu/vendor.hpp"

namespace starsem::runtime::gpu_backend {
namespace {

using Event = STARSEM_GPU(Event_t);
using gpu::check;

/// Events are slow to create, so each worker reuses its own.
std::array<std::vector<void*>, STARPU_NMAXWORKERS> events_of_worker;

std::vector<void*>& spare_events() { return events_of_worker.at(starpu_worker_get_id()); }

void* record_event() {
  Event event = nullptr;
  if (spare_events().empty()) {
    check(STARSEM_GPU(EventCreate)(&event));
  } else {
    event = static_cast<Event>(spare_events().back());
    spare_events().pop_back();
  }
  check(STARSEM_GPU(EventRecord)(event, static_cast<gpu::Stream>(stream())));
  return event;
}

}  // namespace

const char* name() { return vendor::name; }

std::vector<Card> visible_cards() {
  int count = 0;
  if (STARSEM_GPU(GetDeviceCount)(&count) != STARSEM_GPU(Success)) return {};
  std::vector<Card> cards;
  for (int device = 0; device < count; ++device) {
    vendor::Properties properties{};
    check(STARSEM_GPU(GetDeviceProperties)(&properties, device));
    std::array<char, 32> bus_id{};
    check(STARSEM_GPU(DeviceGetPCIBusId)(bus_id.data(), bus_id.size(), device));
    cards.push_back({properties.name, bus_id.data()});
  }
  return cards;
}

void use_cards(starpu_conf& conf, const std::vector<int>& cards) {
  conf.*vendor::count = static_cast<int>(cards.size());
  conf.*vendor::uses_ids = 1;
  std::ranges::copy(cards, conf.*vendor::ids);
  events_of_worker = {};  // The workers of an earlier start may have had other cards.
}

void implement(starpu_codelet& codelet, starpu_cpu_func_t function) {
  (codelet.*vendor::functions)[0] = function;
  (codelet.*vendor::flags)[0] = vendor::asynchronous;
}

void* stream() { return vendor::local_stream(); }

std::size_t free_memory(int card) {
  check(STARSEM_GPU(SetDevice)(card));
  std::size_t free = 0;
  std::size_t total = 0;
  check(STARSEM_GPU(MemGetInfo)(&free, &total));
  return free;
}

void Stopwatch::start() { start_ = record_event(); }

void Stopwatch::stop() { stop_ = record_event(); }

double Stopwatch::seconds() {
  float milliseconds = 0;
  check(STARSEM_GPU(EventElapsedTime)(&milliseconds, static_cast<Event>(start_),
                                      static_cast<Event>(stop_)));
  spare_events().insert(spare_events().end(), {start_, stop_});
  return 1e-3 * milliseconds;
}

}  // namespace starsem::runtime::gpu_backend
