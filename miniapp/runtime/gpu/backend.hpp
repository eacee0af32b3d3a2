// All that differs between the builds for CUDA, for HIP and for CPUs alone.
#pragma once

#include <starpu.h>

#include <string>
#include <vector>

namespace starsem::runtime::gpu_backend {

/// "cuda", "hip" or "none".
const char* name();

struct Card {
  std::string name, bus_id;
};

std::vector<Card> visible_cards();

void use_cards(starpu_conf& conf, const std::vector<int>& cards);

/// Makes `function` the codelet's asynchronous GPU implementation.
void implement(starpu_codelet& codelet, starpu_cpu_func_t function);

std::size_t free_memory(int card);

/// Lets a thread other than the worker queue work on that card's streams.
void enter_card(int card);

/// Makes copies from some host memory quicker. It is not for a worker to call.
void try_to_pin(int card, void* memory, std::size_t bytes);

/// Returns when the bytes are there. Any thread may call it, and a GPU worker keeps its own card.
void copy_to_card(int card, void* to, const void* from, std::size_t bytes);

/// Adapts how StarPU treats arrays on GPUs to tasks whose kernels outlast them. Before StarPU
/// starts.
void adapt_starpu();

/// Each GPU worker has these streams beside StarPU's: eight for blocks, as many urgent ones, whose
/// work the card takes first, and an urgent one for what serves the messages.
inline constexpr int first_urgent_stream = 8;
inline constexpr int message_stream = 2 * first_urgent_stream;
inline constexpr int stream_count = message_stream + 1;

/// A point in the work on one of them. The rest of this file is for the worker to call.
struct Mark {
  int stream = 0;
  std::size_t number = 0;
};

void* stream(int index);
void set(const Mark& mark);
/// What is queued on that stream from now on comes after a mark that has been set.
void wait(int index, const Mark& mark);
/// StarPU sees the running task end when these are passed. Throws if a launch has failed.
void end_task_after(const std::vector<Mark>& marks);

/// Measures work on a stream by the device's own clock.
class Stopwatch {
 public:
  /// Starts it, and then stops it.
  void click(void* on_stream);
  /// Any thread may call it, once, when the work has finished.
  double seconds();

 private:
  [[maybe_unused]] int card_ = 0;
  std::vector<void*> events_;
};

}  // namespace starsem::runtime::gpu_backend
