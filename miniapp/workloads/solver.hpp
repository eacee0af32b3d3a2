// What the workloads beside the wave solver have in common, as the commands see them.
#pragma once

#include "mesh/blocks/halo_plan.hpp"
#include "miniapp/case/time.hpp"
#include "miniapp/runtime/graph/pacer.hpp"
#include "miniapp/waves/model/wavelet.hpp"

namespace starsem::workloads {

using mesh::GlobalId;
using mesh::Point;
using waves::TimeAxis;

/// A function of position, time and level. Each thread needs a copy of its own.
struct Formula {
  std::function<double(const Point& x, double time, int level)> at{};  ///< empty for zero
  bool is_steady = true;
  std::string place{};  ///< for messages

  double operator()(const Point& x, double time = 0, int level = 0) const {
    return at ? at(x, time, level) : 0;
  }
};

/// One array of the results, of which each rank has some rows.
struct Table {
  enum class Role : std::uint8_t { coordinates, cells, on_points, on_cells, other };

  std::string name;
  Role role;
  std::size_t rows, columns;
  std::map<std::size_t, std::vector<double>> pieces{};  ///< by their first rows
};

using TableSink = std::function<void(Table)>;
using Figures = std::vector<std::pair<std::string, double>>;

struct Recording {
  std::string station;
  char component;
  std::vector<double> velocity;
};

/// A problem that is set up on the workers. All ranks make the same calls.
class Solver {
 public:
  virtual ~Solver() = default;

  virtual void submit_step() = 0;
  /// An estimate if the step varies, but 0 only at the end.
  virtual std::int64_t steps_left() const { return axis.steps - steps_done; }
  /// See Pacer::HealthCheck.
  virtual std::future<bool> submit_check() = 0;

  /// The state of this rank's blocks, for comparison with another run in the same blocks.
  virtual std::vector<double> state() const = 0;
  /// Gives the mesh and the present fields, in an order that does not depend on the blocks.
  virtual void tabulate(const TableSink& sink) = 0;
  virtual Figures figures() { return {}; }
  /// Throws NumericalError if the steps so far have been unstable, though the fields are finite.
  virtual void require_stable() const {}
  /// The receivers' traces, whose samples are half a step after those of the axis.
  virtual std::vector<Recording> recordings() const { return {}; }

  GlobalId elements = 0;
  double unknowns = 0;
  double cost = 0;  ///< of a step, in elastic elements
  int blocks = 0;
  TimeAxis axis;  ///< with the mean of the steps so far, if they vary
  std::int64_t steps_done = 0;
};

struct Problem {
  virtual ~Problem() = default;

  /// The solver refers to this problem and the engine. Throws InputError on all ranks.
  virtual std::unique_ptr<Solver> set_up(const runtime::Engine& engine,
                                         Precision precision) const = 0;

  std::string origin;  ///< for messages
  io::TimeSettings time;
};

/// Takes the steps that are left.
runtime::LoopRecord run_to_end(const runtime::Engine& engine, Solver& solver);

}  // namespace starsem::workloads
