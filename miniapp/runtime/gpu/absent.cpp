// The GPU back end of a build for CPUs alone: it finds no card.
#include "miniapp/runtime/gpu/backend.hpp"

namespace starsem::runtime::gpu_backend {

const char* name() { return "none"; }
std::vector<Card> visible_cards() { return {}; }
void use_cards(starpu_conf& /*conf*/, const std::vector<int>& /*cards*/) {}
void implement(starpu_codelet& /*codelet*/, starpu_cpu_func_t /*function*/) {}
void enter_card(int /*card*/) {}
void try_to_pin(int /*card*/, void* /*memory*/, std::size_t /*bytes*/) {}
void copy_to_card(int /*card*/, void* /*to*/, const void* /*from*/, std::size_t /*bytes*/) {}
std::size_t free_memory(int /*card*/) { return 0; }
void adapt_starpu() {}
void* stream(int /*index*/) { return nullptr; }
void set(const Mark& /*mark*/) {}
void wait(int /*index*/, const Mark& /*mark*/) {}
void end_task_after(const std::vector<Mark>& /*marks*/) {}
void Stopwatch::click(void* /*on_stream*/) {}
double Stopwatch::seconds() { return 0; }

}  // namespace starsem::runtime::gpu_backend
