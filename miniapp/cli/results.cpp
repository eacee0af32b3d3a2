#include "miniapp/cli/results.hpp"

#include <fmt/format.h>

#include "miniapp/waves/input/checks.hpp"
#include "starsem/error.hpp"

namespace starsem::cli {

void finish(const Invocation& call, const Output& output, const io::Summary& summary,
            const runtime::LoopRecord& loop) {
  output.publish(summary, loop);
  call.console.say(io::summary_table(summary) + "Results are in " + output.folder().root.string() +
                   "\n");
}

void finish(const Invocation& call, const Output& output, const io::Case& input,
            const io::RunLabel& run, io::Summary summary, const runtime::LoopRecord& loop) {
  summary.run = run;
  summary.trusted_frequency = io::trusted_frequency(input, summary.axis.dt);
  finish(call, output, summary, loop);
}

void require_agreement(double error, double tolerance) {
  if (error <= tolerance) return;
  throw NumericalError(fmt::format(
      "the result is {:.1e} away from that of the reference variants, and may be {:.0e}; a variant "
      "in use is wrong",
      error, tolerance));
}

void finish_benchmark(const Invocation& call, const std::optional<Output>& output,
                      io::Summary summary, const runtime::LoopRecord& loop, double error) {
  summary.check_error = error;
  if (output) output->publish(summary, loop);
  call.console.say(io::summary_table(summary) +
                   fmt::format("Checked: {:.1e} from the reference variants\n", error));
}

}  // namespace starsem::cli
