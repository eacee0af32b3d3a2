// The GPU back end of a CUDA or HIP build.
#include <algorithm>
#include <array>
#include <map>
#include <mutex>

#include "miniapp/runtime/gpu/backend.hpp"
#include "miniapp/runtime/gpu/vendor.hpp"

namespace starsem::runtime::gpu_backend {
namespace {

using Event = STARSEM_GPU(Event_t);
using gpu::check;

/// Events are slow to create, so those of each card are reused.
std::mutex spare_events_mutex;
std::map<int, std::vector<void*>> spare_events;

Event take_event(int card) {
  const std::lock_guard lock(spare_events_mutex);
  std::vector<void*>& spare = spare_events[card];
  Event event = nullptr;
  if (spare.empty()) {
    check(STARSEM_GPU(EventCreate)(&event));
  } else {
    event = static_cast<Event>(spare.back());
    spare.pop_back();
  }
  return event;
}

gpu::Stream new_stream(bool is_urgent) {
  int lowest = 0;
  int highest = 0;
  check(STARSEM_GPU(DeviceGetStreamPriorityRange)(&lowest, &highest));
  gpu::Stream stream = nullptr;
  check(STARSEM_GPU(StreamCreateWithPriority)(&stream, STARSEM_GPU(StreamNonBlocking),
                                              is_urgent ? highest : lowest));
  return stream;
}

/// One of a worker's streams. A mark may take the event of an earlier one, which then only makes
/// others wait for a little more.
struct Lane {
  gpu::Stream stream = nullptr;
  std::array<Event, 61> events{};
};

/// One thread may drive several workers. Like the spare events, the lanes are left for the card's
/// context to free.
Lane& lane(int index) {
  thread_local std::map<int, std::array<Lane, stream_count>> of_worker;
  Lane& own = of_worker[starpu_worker_get_id()][index];
  if (own.stream != nullptr) return own;
  own.stream = new_stream(index >= first_urgent_stream);
  for (Event& event : own.events)
    check(STARSEM_GPU(EventCreateWithFlags)(&event, STARSEM_GPU(EventDisableTiming)));
  return own;
}

Event event_of(const Mark& mark) {
  const Lane& own = lane(mark.stream);
  return own.events[mark.number % own.events.size()];
}

/// A GPU worker keeps its own card.
template <class Work>
void on_card(int card, const Work& work) {
  check(STARSEM_GPU(SetDevice)(card));
  work();
  const int caller = starpu_worker_get_id();
  if (caller >= 0 && starpu_worker_get_type(caller) != STARPU_CPU_WORKER)
    check(STARSEM_GPU(SetDevice)(starpu_worker_get_devid(caller)));
}

/// StarPU may drop an array to make room while a task's last kernels still use it. With this, it
/// first waits for the card.
void guard_evictions() {
  static const auto allocate = starpu_interface_variable_ops.allocate_data_on_node;
  starpu_interface_variable_ops.allocate_data_on_node = [](void* array, unsigned node) {
    const starpu_ssize_t bytes = allocate(array, node);
    if (bytes < 0 && starpu_node_get_kind(node) != STARPU_CPU_RAM)
      on_card(starpu_memory_node_get_devid(node), [] { check(STARSEM_GPU(DeviceSynchronize)()); });
    return bytes;
  };
  // Nor may it copy arrays home in advance, to have some at hand for dropping.
  setenv("STARPU_MINIMUM_CLEAN_BUFFERS", "0", 1);
  setenv("STARPU_TARGET_CLEAN_BUFFERS", "0", 1);
}

/// A halo moves between GPUs while their cores are computed. On StarPU's streams a copy that takes
/// a kernel would wait for those to end.
void hurry_halos() {
  static const auto copy = starpu_interface_variable_ops.copy_methods->any_to_any;
  static starpu_data_copy_methods methods{};
  methods.any_to_any = [](void* source, unsigned from, void* target, unsigned to, void* request) {
    constexpr std::size_t largest_halo = std::size_t{16} << 20;
    const int worker = starpu_worker_get_id();
    const std::size_t bytes = STARPU_VARIABLE_GET_ELEMSIZE(source);
    if (starpu_node_get_kind(from) == STARPU_CPU_RAM ||
        starpu_node_get_kind(to) == STARPU_CPU_RAM || bytes > largest_halo || worker < 0 ||
        starpu_worker_get_type(worker) == STARPU_CPU_WORKER)
      return copy(source, from, target, to, request);
    thread_local const gpu::Stream own = new_stream(/*is_urgent=*/true);
    // NOLINTBEGIN(performance-no-int-to-ptr): StarPU keeps addresses as integers
    check(STARSEM_GPU(MemcpyPeerAsync)(reinterpret_cast<void*>(STARPU_VARIABLE_GET_PTR(target)),
                                       starpu_memory_node_get_devid(to),
                                       reinterpret_cast<void*>(STARPU_VARIABLE_GET_PTR(source)),
                                       starpu_memory_node_get_devid(from), bytes, own));
    // NOLINTEND(performance-no-int-to-ptr)
    check(STARSEM_GPU(StreamSynchronize)(own));
    return request != nullptr ? -EAGAIN
                              : 0;  // StarPU frees a request's event only if it has to wait.
  };
  starpu_interface_variable_ops.copy_methods = &methods;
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
}

void implement(starpu_codelet& codelet, starpu_cpu_func_t function) {
  (codelet.*vendor::functions)[0] = function;
  (codelet.*vendor::flags)[0] = vendor::asynchronous;
}

void enter_card(int card) { check(STARSEM_GPU(SetDevice)(card)); }

void try_to_pin(int card, void* memory, std::size_t bytes) {
  check(STARSEM_GPU(SetDevice)(card));
  starpu_memory_pin(memory, bytes);
}

void copy_to_card(int card, void* to, const void* from, std::size_t bytes) {
  on_card(card, [&] {
    check(STARSEM_GPU(Memcpy)(to, from, bytes, STARSEM_GPU(MemcpyHostToDevice)));
    check(STARSEM_GPU(StreamSynchronize)(nullptr));
  });
}

std::size_t free_memory(int card) {
  check(STARSEM_GPU(SetDevice)(card));
  std::size_t free = 0;
  std::size_t total = 0;
  check(STARSEM_GPU(MemGetInfo)(&free, &total));
  return free;
}

void adapt_starpu() {
  setenv("STARPU_DISABLE_PINNING", "0", 1);  // Kernels write to mailboxes on the host.
  guard_evictions();
  hurry_halos();
}

void* stream(int index) { return lane(index).stream; }

void set(const Mark& mark) {
  check(STARSEM_GPU(EventRecord)(event_of(mark), lane(mark.stream).stream));
}

void wait(int index, const Mark& mark) {
  check(STARSEM_GPU(StreamWaitEvent)(lane(index).stream, event_of(mark), 0));
}

void end_task_after(const std::vector<Mark>& marks) {
  gpu::Stream own = vendor::local_stream();
  for (const Mark& mark : marks) check(STARSEM_GPU(StreamWaitEvent)(own, event_of(mark), 0));
  check(STARSEM_GPU(GetLastError)());
}

void Stopwatch::click(void* on_stream) {
  card_ = starpu_worker_get_devid(starpu_worker_get_id());
  Event event = take_event(card_);
  check(STARSEM_GPU(EventRecord)(event, static_cast<gpu::Stream>(on_stream)));
  events_.push_back(event);
}

double Stopwatch::seconds() {
  check(STARSEM_GPU(SetDevice)(card_));
  float milliseconds = 0;
  check(STARSEM_GPU(EventElapsedTime)(&milliseconds, static_cast<Event>(events_[0]),
                                      static_cast<Event>(events_[1])));
  const std::lock_guard lock(spare_events_mutex);
  spare_events[card_].insert(spare_events[card_].end(), events_.begin(), events_.end());
  return 1e-3 * milliseconds;
}

}  // namespace starsem::runtime::gpu_backend
