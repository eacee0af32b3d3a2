#include "miniapp/runtime/machine/idling.hpp"

#include <starpu.h>

#include <algorithm>
#include <chrono>
#include <thread>

namespace starsem::runtime {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;

thread_local steady_clock::time_point last_work;

unsigned nap_if_idle(void* is_cramped) {
  const std::chrono::nanoseconds idle = steady_clock::now() - last_work;
  if (*static_cast<bool*>(is_cramped) || idle > 2ms) {
    std::this_thread::sleep_for(std::clamp<std::chrono::nanoseconds>(idle / 64, 20us, 500us));
  } else {
    std::this_thread::yield();
  }
  return 1;
}

}  // namespace

Idling::Idling(bool is_cramped)
    : is_cramped_(is_cramped), hook_(starpu_idle_hook_register(nap_if_idle, &is_cramped_)) {}

Idling::~Idling() { starpu_idle_hook_deregister(hook_); }

void Idling::note_work() { last_work = steady_clock::now(); }

}  // namespace starsem::runtime
