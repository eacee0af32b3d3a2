// Runs cases from within another program. See docs/embedding.md.
#pragma once

#include <filesystem>
#include <memory>

#include "starsem/error.hpp"
#include "starsem/settings.hpp"
#include "starsem/tensor.hpp"

namespace starsem {

/// The record of one receiver, with an entry for each step.
struct Traces {
  std::string name;
  std::vector<Vec3<double>> displacement, velocity, acceleration;
  std::vector<double> pressure;
  std::vector<Sym3<double>> strain;
};

struct Result {
  double start = 0;  ///< Sample k is at start + k·dt.
  double dt = 0;
  std::vector<Traces> receivers;      ///< in the order of the case
  std::vector<std::string> warnings;  ///< what the command line would have printed
};

/// The workers of this process. There can be one Solver at a time, and a Simulation may bring its
/// own.
///
/// Under MPI, all the ranks of the communicator make the same calls, and all get the whole result.
/// A program that starts MPI itself must ask for MPI_THREAD_MULTIPLE.
class Solver {
 public:
  explicit Solver(const Settings& settings = {});
  ~Solver();
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  int rank() const;

  /// Simulates a case, and writes no file. Each override is the argument of a `--set`.
  /// Throws InputError or NumericalError, after which the Solver can still be used.
  Result run(const std::filesystem::path& case_file,
             const std::vector<std::string>& overrides = {}) const;

 private:
  friend class Simulation;
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace starsem
