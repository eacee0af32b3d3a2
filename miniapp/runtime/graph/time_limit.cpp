#include "miniapp/runtime/graph/time_limit.hpp"

#include <algorithm>

namespace starsem::runtime {
namespace {

/// Low, because to stop too early costs only a wait in the queue.
constexpr double bytes_per_second = 1e8;
/// For the ranks to agree, and for the process to end.
constexpr double margin = 60;
constexpr double hour = 3600;

}  // namespace

Pause TimeLimit::pause(double now, double last_saved, double work_left) const {
  const double writing = checkpoint_bytes / bytes_per_second;
  const double left = end - now;
  // A quarter of the time is kept for steps, so that a chain of jobs comes to an end.
  const double lead = std::min(margin + writing, 0.75 * end);
  const bool will_finish = !has_large_results && 1.1 * work_left + margin / 2 < left;
  if (left <= lead && !will_finish) return Pause::stop;
  const bool is_due = now - last_saved > std::max(hour, 10 * writing);
  return is_due && left > lead + writing ? Pause::save : Pause::none;
}

}  // namespace starsem::runtime
