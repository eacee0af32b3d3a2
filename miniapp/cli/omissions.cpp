#include "miniapp/cli/omissions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "starsem/error.hpp"

namespace starsem::cli {
namespace {

/// In the order of waves::Flaw.
constexpr std::array flaw_texts{"no wave can have arrived yet",
                                "the computed trace holds only noise",
                                "the observed trace is dead, or holds only noise",
                                "the traces are half a window or more apart",
                                "the traces have opposite signs",
                                "the traces are not alike"};

std::string line_of(const io::Case& input, const waves::Survey& survey,
                    const waves::Omission& omission) {
  const auto& [receiver, component, window, flaw] = omission;
  return fmt::format("  {} {}{}: {}\n", survey.receiver(receiver).name,
                     (input.output.is_geographic ? "ENZP" : "XYZP")[component],
                     window ? fmt::format(" from {:g} to {:g} s", window->first, window->last) : "",
                     flaw_texts[static_cast<int>(flaw)]);
}

}  // namespace

void report_omissions(const Console& console, const io::Case& input, const waves::Survey& survey,
                      const std::vector<waves::Omission>& omissions, std::size_t windows) {
  std::string own;
  for (const waves::Omission& omission : omissions) own += line_of(input, survey, omission);
  std::istringstream all(fmt::to_string(fmt::join(console.world.gather(own), "")));
  std::vector<std::string> lines;
  for (std::string line; std::getline(all, line);) lines.push_back(line);
  if (lines.empty()) return;
  std::ranges::sort(lines);
  if (lines.size() == windows) {
    throw InputError(
        fmt::format("--misfit traveltime: no delay can be measured; put the windows on arrivals "
                    "that both traces "
                    "have, or use --misfit waveform\n{}",
                    fmt::join(lines, "\n")));
  }
  console.warn(
      fmt::format("the misfit leaves out {} of {} traveltimes, which cannot be measured:\n{}",
                  lines.size(), windows, fmt::join(lines, "\n")));
}

}  // namespace starsem::cli
