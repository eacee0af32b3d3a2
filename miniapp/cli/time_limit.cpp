#include "miniapp/cli/time_limit.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "miniapp/cli/common.hpp"
#include "starsem/error.hpp"

namespace starsem::cli {
namespace {

/// The forms in which squeue prints the time that a job has left.
double seconds_of(const std::string& text) {
  int days = 0, hours = 0, minutes = 0, seconds = 0;
  const auto is = [&](const char* form, auto&... parts) {
    int used = -1;
    days = hours = 0;
    std::sscanf(text.c_str(), form, &parts..., &used);  // NOLINT(cert-err33-c, cert-err34-c)
    return used == std::ssize(text) && ((parts >= 0) && ...);
  };
  if (is("%4d-%2d:%2d:%2d%n", days, hours, minutes, seconds) ||
      is("%4d:%2d:%2d%n", hours, minutes, seconds) || is("%4d:%2d%n", minutes, seconds))
    return 86400.0 * days + 3600.0 * hours + 60.0 * minutes + seconds;
  throw InputError(fmt::format(
      "--time-limit {}: give a time such as 30:00, 12:00:00 or 1-12:00:00, or UNLIMITED", text));
}

}  // namespace

std::optional<runtime::TimeLimit> time_limit_of(const Invocation& call,
                                                const workloads::Solver& solver) {
  const std::string text = call.text("time-limit").value_or("UNLIMITED");
  if (text == "UNLIMITED") return std::nullopt;
  const std::chrono::duration<double> spent = runtime::Clock::now() - call.start;
  return runtime::TimeLimit{seconds_of(text) - spent.count(), solver.checkpoint_bytes,
                            solver.has_large_results};
}

}  // namespace starsem::cli
