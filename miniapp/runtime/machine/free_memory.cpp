#include "miniapp/runtime/machine/free_memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "starsem/error.hpp"

namespace starsem::runtime {

void require_free(const Engine& engine, const std::string& origin,
                  const PerDevice<double>& needed) {
  engine.world().together([&] {
    for (const Device device : {Device::gpu, Device::cpu}) {
      const auto free = static_cast<double>(engine.runtime.free_memory(device));
      if (needed[device] <= free) continue;
      throw InputError(fmt::format(
          "{}: each rank needs about {} of {} memory, but has {}; use more nodes, or fewer "
          "elements or steps",
          origin, bytes_text(needed[device]), device == Device::cpu ? "host" : "GPU",
          bytes_text(free)));
    }
  });
}

double free_memory(const Engine& engine) {
  engine.world().barrier();  // Ranks that share memory must all have taken theirs.
  double free = std::numeric_limits<double>::infinity();
  for (const Device device : engine.devices())
    free = std::min(free, static_cast<double>(engine.runtime.free_memory(device)));
  return engine.world().min(free);
}

std::string bytes_text(double bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  // Rounded up, so that a budget of the printed size is enough.
  return fmt::format("{:.1f} {}", std::ceil(10 * bytes) / 10, units[unit]);
}

}  // namespace starsem::runtime
