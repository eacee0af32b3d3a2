// A workload as the commands see it, whatever its equations. docs/extending.md adds one.
#pragma once

#include "miniapp/case/time.hpp"
#include "miniapp/io/files/input_files.hpp"
#include "miniapp/io/folder/output_folder.hpp"
#include "miniapp/workloads/checkpoint.hpp"
#include "miniapp/workloads/summary.hpp"

namespace starsem::workloads {

/// A case that is set up on the workers. All ranks make the same calls.
class Solver {
 public:
  virtual ~Solver() = default;

  virtual Stepper& stepper() = 0;
  /// Opens any files that grow during the run. See CheckpointLabel for `attempt`.
  virtual void open(const io::OutputFolder& /*folder*/, std::int64_t /*attempt*/) {}
  /// After the last step, adds its own findings. Throws NumericalError if they cannot be right.
  virtual void report(Summary& summary) = 0;
  /// After that, writes the results.
  virtual void write(const io::OutputFolder& folder) = 0;

  /// What `starsem check` prints, beside the size of the run.
  virtual std::string details() const { return ""; }
  /// Of what the solver has made of its case and its files, which a resumed run must share.
  virtual std::int64_t digest() const { return 0; }
  /// Whether the release that wrote a checkpoint computed otherwise, so that it is of no use.
  virtual bool is_outdated(const CheckpointLabel& /*label*/) const { return false; }

  std::int64_t elements = 0;
  TimeAxis axis;                  ///< with the mean of the steps so far, if they vary
  double checkpoint_bytes = 0;    ///< of all ranks, at most
  bool has_large_results = true;  ///< see TimeLimit
};

/// A case that has been read.
class Workload {
 public:
  virtual ~Workload() = default;

  /// The solver refers to this and to the engine. Throws InputError on all ranks.
  virtual std::unique_ptr<Solver> set_up(const runtime::Engine& engine,
                                         Precision precision) const = 0;
  /// The text that goes with the results, if the run takes that time step.
  virtual std::string resolved_text(double /*dt*/) const { return text; }

  /// The case's times, with the step of the checkpoint that the run goes on from, if there is one.
  io::TimeSettings resumed_time() const {
    io::TimeSettings resumed = time;
    resumed.dt = resumed_dt ? resumed_dt : time.dt;
    return resumed;
  }

  std::string name;    ///< such as "transport"
  std::string origin;  ///< for messages
  std::string text;    ///< TOML, with the overrides and defaults filled in
  io::InputFiles files;
  io::TimeSettings time;
  std::optional<double> resumed_dt;  ///< matters where the default depends on the blocks
};

}  // namespace starsem::workloads
