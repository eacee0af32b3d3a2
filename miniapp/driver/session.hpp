// A case that stays on the workers, for many shots and models. The public Simulation and the Python
// module are both made of it.
#pragma once

#include "miniapp/case/document.hpp"
#include "miniapp/driver/fitting.hpp"
#include "miniapp/driver/machine.hpp"
#include "miniapp/driver/shots.hpp"
#include "miniapp/waves/run/shot_run.hpp"

namespace starsem::driver {

/// The ranks, and this one's workers.
struct Workers {
  explicit Workers(const Settings& settings);

  runtime::World world;
  Machine machine;
};

/// As World::together(), but a rank whose own work fails throws that very exception.
void together(const runtime::World& world, const std::function<void()>& work);

/// Gets the share of a call that is done, on each rank. If it throws on any, the call ends on all.
using Progress = std::function<void(double)>;

/// All ranks make the same calls. After any error that they share, it can still be used.
class Session {
 public:
  /// The engine's runtime must outlive it.
  static std::unique_ptr<Session> make(runtime::Engine engine, Precision precision,
                                       const std::function<io::Document()>& read);
  virtual ~Session() = default;

  virtual const waves::Domain& domain() const = 0;
  virtual const waves::PointModel& model() = 0;
  /// Simulation::set_model() says what it refuses.
  virtual void set_model(waves::PointModel model) = 0;

  std::vector<double> smooth(std::span<const double> values, double horizontal, double vertical,
                             const Progress& progress = {}) const;

  /// Gives each shot's seismograms to `take`, in order.
  using Take = std::function<void(const waves::Survey&, const std::vector<waves::Seismogram>&)>;
  void forward(std::span<const waves::Shot> shots, const Take& take,
               const Progress& progress = {}) const;
  std::vector<Comparison> compare(std::span<const ObservedShot> shots, const AnyMeasure& measure,
                                  const Progress& progress = {});
  /// The misfit and the kernels, summed over one or more shots.
  waves::AdjointResult gradient(std::span<const ObservedShot> shots, const AnyMeasure& measure,
                                const waves::AdjointOptions& options,
                                const Progress& progress = {});

  /// One or more.
  virtual waves::ShotSums run(waves::ShotList shots) const = 0;

  runtime::Engine engine;
  io::Case input;  ///< its warnings grow with those of the calls
  TimeAxis axis;

 protected:
  Session(runtime::Engine machine, io::Case read)
      : engine(std::move(machine)), input(std::move(read)) {}

  virtual double stability_limit() const = 0;

 private:
  waves::Objectives objectives_for(const waves::Survey& survey, const std::string& label);
};

}  // namespace starsem::driver
