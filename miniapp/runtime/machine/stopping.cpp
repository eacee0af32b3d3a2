#include "miniapp/runtime/machine/stopping.hpp"

#include <atomic>
#include <csignal>

namespace starsem::runtime {
namespace {

std::atomic<bool> asked = false;

}  // namespace

void catch_stop_signals() {
  for (const int signal : {SIGTERM, SIGUSR1}) {
    std::signal(signal, [](int /*signal*/) { asked = true; });
  }
}

bool is_asked_to_stop() { return asked; }

}  // namespace starsem::runtime
