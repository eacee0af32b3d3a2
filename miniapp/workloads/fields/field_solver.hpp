// The base of the workloads whose result is their fields at the end.
#pragma once

#include "miniapp/case/document.hpp"
#include "miniapp/workloads/fields/blocks.hpp"
#include "miniapp/workloads/fields/field_file.hpp"
#include "miniapp/workloads/fields/formulas.hpp"
#include "miniapp/workloads/workload.hpp"

namespace starsem::workloads {

using mesh::GlobalId;
using Figures = std::vector<std::pair<std::string, double>>;

struct Recording {
  std::string station;
  char component;
  std::vector<double> velocity;
};

class FieldWorkload : public Workload {
 public:
  /// Reads [output]. The top of the case may have `own_keys`, beside those that every case has.
  io::Section read_root(io::Document& document, io::Words own_keys);
  /// Reads [time], for a constant step. Returns the entry of `start`.
  io::Entry read_time(const io::Section& root, double default_start = 0);

  /// For a constant step, which shrinks so as to end on a duration. Throws InputError if the
  /// case's is above the limit.
  TimeAxis constant_axis(double stability_limit) const;

  bool writes_fields = true;
};

class FieldSolver : public Solver, public Stepper {
 public:
  FieldSolver(const runtime::Engine& engine, const FieldWorkload& workload, Precision precision)
      : own_(engine), workload_(workload), precision_(precision) {}

  Stepper& stepper() override { return *this; }
  std::int64_t steps_left() const override { return axis.steps - steps_done; }
  void exchange_with(runtime::Archive& archive) override { own_.fields.exchange_with(archive); }
  void report(Summary& summary) override;
  void write(const io::OutputFolder& folder) override;

  /// The state of this rank's blocks, for comparison with another run in the same blocks.
  virtual std::vector<double> state() const = 0;
  /// Gives the mesh and the present fields, in an order that does not depend on the blocks.
  virtual void tabulate(const TableSink& sink) = 0;
  virtual Figures figures() { return {}; }
  /// Throws NumericalError if the steps so far have been unstable, though the fields are finite.
  virtual void require_stable() const {}
  /// The receivers' traces, whose samples are half a step after those of the axis.
  virtual std::vector<Recording> recordings() const { return {}; }

 protected:
  /// Gives the arrays their memory and their first values, once all have been declared.
  void allocate();

  Blocks own_;
  double unknowns_ = 0;

 private:
  const FieldWorkload& workload_;
  Precision precision_;
};

template <template <class> class Kind, class Own>
std::unique_ptr<Solver> solver_in(Precision precision, const runtime::Engine& engine,
                                  const Own& workload) {
  if (precision == Precision::fp32) return std::make_unique<Kind<float>>(engine, workload);
  return std::make_unique<Kind<double>>(engine, workload);
}

}  // namespace starsem::workloads
