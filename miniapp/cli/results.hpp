// How the commands that simulate a case end.
#pragma once

#include "miniapp/cli/common.hpp"
#include "miniapp/waves/input/case_file.hpp"
#include "miniapp/waves/output/seismograms.hpp"

namespace starsem::cli {

/// Stages the resolved case and the seismograms, and returns where the other results go.
template <class Real>
io::OutputFolder stage_forward_results(const Output& output, const io::Case& input,
                                       const Simulation<Real>& simulation,
                                       const waves::ForwardResult& result) {
  io::OutputFolder staged = output.stage();
  simulation.body.engine().world().on_root([&] {
    std::filesystem::create_directories(staged.seismograms());
    io::write_text(staged.resolved_case(), io::resolved_case(input, simulation.axis));
  });
  io::write_seismograms(staged, input, simulation.body.domain(), result.seismograms,
                        simulation.axis, precision_of<Real>);
  return staged;
}

/// Publishes the staged results with their summary, and prints that.
void finish(const Invocation& call, const Output& output, const io::Summary& summary,
            const runtime::LoopRecord& loop);
/// The same for a case of waves, whose summary also says up to which frequency they hold.
void finish(const Invocation& call, const Output& output, const io::Case& input,
            const io::RunLabel& run, io::Summary summary, const runtime::LoopRecord& loop);

/// Throws NumericalError if a benchmark's result is too far from that of the reference variants.
void require_agreement(double error, double tolerance);

/// As finish(), with the error that the check found.
void finish_benchmark(const Invocation& call, const std::optional<Output>& output,
                      io::Summary summary, const runtime::LoopRecord& loop, double error);

}  // namespace starsem::cli
