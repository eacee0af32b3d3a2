#include "miniapp/cli/results.hpp"

#include <fmt/format.h>

#include "miniapp/io/trace_files.hpp"
#include "starsem/error.hpp"

namespace starsem::cli {
namespace {

void write_reports(const Invocation& call, const io::OutputFolder& output,
                   const io::Summary& summary, const runtime::LoopRecord& loop) {
  if (call.has("trace")) io::write_trace(output, call.world(), loop.trace);
  call.world().on_root([&] {
    io::write_text(io::draft_of(output.summary()), io::summary_json(summary));
    io::publish_draft(output.summary());
    output.drop_checkpoint();
  });
}

}  // namespace

void finish(const Invocation& call, const io::OutputFolder& output, const io::Summary& summary,
            const runtime::LoopRecord& loop) {
  write_reports(call, output, summary, loop);
  call.console.say(io::summary_table(summary) + "Results are in " + output.root.string() + "\n");
}

void require_agreement(double error, double tolerance) {
  if (error <= tolerance) return;
  throw NumericalError(fmt::format(
      "the result is {:.1e} away from that of the reference variants, and may be {:.0e}; a variant "
      "in use is wrong",
      error, tolerance));
}

void finish_benchmark(const Invocation& call, const std::optional<io::OutputFolder>& output,
                      io::Summary summary, const runtime::LoopRecord& loop, double error) {
  summary.check_error = error;
  if (output) {
    call.world().on_root([&] { output->clear(); });
    write_reports(call, *output, summary, loop);
  }
  call.console.say(io::summary_table(summary) +
                   fmt::format("Checked: {:.1e} from the reference variants\n", error));
}

}  // namespace starsem::cli
