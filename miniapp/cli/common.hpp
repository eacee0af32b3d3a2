// The options and steps that several commands share.
#pragma once

#include "miniapp/cli/invocation.hpp"
#include "miniapp/io/case.hpp"
#include "miniapp/io/output_folder.hpp"
#include "miniapp/io/summary.hpp"
#include "miniapp/waves/memory.hpp"

namespace starsem::cli {

Options case_options();
Options output_options();
Options worker_options();

/// The case that the argument names, or the built-in one, with the overrides applied.
io::Case load_case(const Invocation& call);

io::OutputFolder claim_output(const Invocation& call);

/// StarPU, started as the options ask.
class Machine {
 public:
  explicit Machine(const Invocation& call, bool both_kinds = false);

  const runtime::Engine& engine() const { return engine_; }

 private:
  codelets::Selection selection_;  ///< first, so that a bad choice is refused at once
  runtime::Runtime runtime_;
  runtime::Engine engine_;
};

/// Calls body(Real{}), with the type that --precision names.
template <class Body>
void with_precision(const Invocation& call, const Body& body) {
  call.choice("precision", {"fp32", "fp64"}) == 0 ? body(float{}) : body(double{});
}

/// A problem that is ready to run: it fits in memory, and its time step is stable.
template <class Real>
struct Simulation {
  Simulation(const runtime::Engine& engine, const io::Case& input, waves::RunKind kind);

  /// Says what is about to run, and where.
  void announce(const Invocation& call) const;
  io::Summary summarise(const Invocation& call, std::string workload,
                        const runtime::LoopRecord& loop) const;

  waves::Solid<Real> solid;
  double stability_limit;
  waves::TimeAxis axis;
};

}  // namespace starsem::cli
