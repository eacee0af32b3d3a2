// Waves in 3D as a workload: `run`, `adjoint` and `noise`.
#pragma once

#include "miniapp/waves/adjoint/noise.hpp"
#include "miniapp/waves/output/shot_files.hpp"
#include "miniapp/waves/output/snapshot_files.hpp"
#include "miniapp/waves/run/shot_run.hpp"
#include "miniapp/waves/run/simulation.hpp"
#include "miniapp/workloads/workload.hpp"

namespace starsem::waves {

/// Adds a warning to the case if it has nothing to keep in that storage.
void note_idle_storage(io::Case& input, Storage storage);

struct WaveWorkload : workloads::Workload {
  WaveWorkload(io::Case read, Storage storage);

  std::unique_ptr<workloads::Solver> set_up(const runtime::Engine& engine,
                                            Precision precision) const override;
  std::string resolved_text(double dt) const override;

  io::Case input;
  /// If kernels are wanted. All ranks call it, for each of io::all_shots().
  std::function<Objective(const Objectives&, std::size_t shot, double stability_limit)> objective{};
  std::optional<int> shots_at_once{};
  AdjointOptions options{};  ///< its initial field also serves a run without kernels
  std::function<void(const std::string&)> warn = [](const std::string& /*warning*/) {};
};

template <class Real>
class WaveSolver : public workloads::Solver {
 public:
  WaveSolver(const runtime::Engine& engine, const WaveWorkload& workload);

  workloads::Stepper& stepper() override {
    if (shots_) return *shots_;
    return *run;
  }
  void open(const io::OutputFolder& folder, std::int64_t attempt) override;
  void report(workloads::Summary& summary) override;
  void write(const io::OutputFolder& folder) override;
  std::string details() const override;
  std::int64_t digest() const override;
  bool is_outdated(const workloads::CheckpointLabel& label) const override;

  const Simulation<Real> simulation;
  std::optional<io::SnapshotFiles> snapshots;
  std::unique_ptr<WaveStepper> run;     ///< unless the case has shots
  std::vector<Seismogram> seismograms;  ///< of this rank and the last shot, once it has reported

 private:
  Objective objective_for(const Survey& survey, std::size_t shot, bool is_quiet = false) const;
  void set_up_one_shot();
  void set_up_shots();
  void report_shots(workloads::Summary& summary);

  const WaveWorkload& workload_;
  const io::Case& input_ = workload_.input;
  double data_digest_ = 0;
  std::optional<io::SeismogramFiles> seismogram_files_;
  std::optional<io::ShotFiles> shot_files_;
  std::unique_ptr<ShotRun<Real>> shots_;
  std::optional<Kernels> kernels_;
  std::optional<StrengthKernel> strength_;
};

}  // namespace starsem::waves
