// What a run did and how fast: summary.json, and the table that ends every run.
#pragma once

#include "miniapp/io/files/files.hpp"
#include "miniapp/io/folder/run_label.hpp"
#include "miniapp/io/traces/time_axis.hpp"
#include "miniapp/runtime/graph/pacer.hpp"

namespace starsem::workloads {

struct AdjointSummary {
  struct Kernel {
    std::string name;
    double integral, norm;
  };
  double misfit;
  std::vector<Kernel> kernels;
  /// Of the replay; the bytes are those of the rank that needs most.
  std::int64_t bytes, checkpoints, snapshots, forward_steps;
  std::vector<std::pair<std::string, double>> shot_misfits{};  ///< by name, if there are shots
};

/// How one rank spent the loop, in seconds of its mean worker.
struct Balance {
  double compute, message_wait, overhead;
  std::int64_t messages, message_bytes;
};

struct RehearsalSummary : runtime::Rehearsal {
  int rank = 0;
  std::int64_t case_steps = 0;
};

/// Covers all ranks; but in a rehearsal the workers, tasks and balance are those of the one played.
struct Summary {
  std::optional<io::RunLabel> run;  ///< of a case, not of a benchmark
  std::string workload;
  Precision precision = Precision::fp32;
  Storage storage = Storage::native;
  std::int64_t elements = 0;
  double unknowns = 0;
  TimeAxis axis;
  std::optional<double> trusted_frequency;  ///< up to which the traces hold
  std::int64_t resumed_after = 0;           ///< steps that the times do not cover
  int ranks = 0;
  int blocks = 0;
  std::optional<std::string> policy;  ///< if the blocks are not pinned
  bool is_fused = true;
  std::optional<Messages> messages;  ///< with several ranks
  bool deterministic = false;
  runtime::PerDevice<int> workers;
  std::vector<std::string> devices;
  std::vector<std::string> hosts;
  double setup_seconds = 0;
  double loop_seconds = 0;
  runtime::PerDevice<std::size_t> peak_memory;  ///< of the rank that needs most
  /// Of all sockets and of all GPUs in the time loop, if each one's counter could be read.
  runtime::PerDevice<std::optional<double>> joules;
  runtime::TaskTable tasks;
  std::vector<Balance> balance;  ///< of each rank
  std::optional<RehearsalSummary> rehearsal;
  std::optional<AdjointSummary> adjoint;
  std::optional<double> check_error;  ///< of a benchmark

  /// What else a workload reports, such as its iterations.
  std::vector<std::pair<std::string, double>> figures;

  double ns_per_element_step() const;
  double gdof_per_second() const;
};

/// All but what describes the problem. The set-up is counted from `program_start`. All ranks call
/// it.
Summary summarise(const runtime::Engine& engine, const runtime::LoopRecord& loop,
                  runtime::Clock::time_point program_start);

std::string summary_json(const Summary& summary);
std::string summary_table(const Summary& summary);

}  // namespace starsem::workloads
