// How the commands that simulate a case end.
#pragma once

#include "miniapp/cli/common.hpp"
#include "miniapp/io/case_file.hpp"
#include "miniapp/io/seismograms.hpp"

namespace starsem::cli {

/// Clears the folder of earlier results, and writes the resolved case and the seismograms.
template <class Real>
void write_forward_results(const io::OutputFolder& output, const io::Case& input,
                           const Simulation<Real>& simulation, const waves::ForwardResult& result) {
  const runtime::World& world = simulation.body.engine().world();
  world.on_root([&] {
    output.clear();
    std::filesystem::create_directories(output.seismograms());
    io::write_text(output.resolved_case(), io::resolved_case(input, simulation.axis));
  });
  io::write_seismograms(output, input, simulation.body.subdomain(), result.seismograms,
                        simulation.axis, precision_of<Real>);
}

/// Writes the trace if there is one, and last the summary, which so vouches for the rest. Then it
/// prints the summary.
void finish(const Invocation& call, const io::OutputFolder& output, const io::Summary& summary,
            const runtime::LoopRecord& loop);

/// Throws NumericalError if a benchmark's result is too far from that of the reference variants.
void require_agreement(double error, double tolerance);

/// As finish(), with the error that the check found.
void finish_benchmark(const Invocation& call, const std::optional<io::OutputFolder>& output,
                      io::Summary summary, const runtime::LoopRecord& loop, double error);

}  // namespace starsem::cli
