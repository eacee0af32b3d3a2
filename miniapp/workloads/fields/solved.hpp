// What the checks of the FieldSolvers share.
#pragma once

#include <fmt/format.h>

#include "miniapp/workloads/checks.hpp"
#include "miniapp/workloads/fields/field_solver.hpp"
#include "miniapp/workloads/registry.hpp"

namespace starsem::verification {

using Numbers = std::vector<double>;
using Overrides = std::vector<std::string>;

/// A case, run to its end.
class Solved {
 public:
  Solved(const runtime::Engine& engine, std::string_view text, const Overrides& overrides = {},
         Precision precision = Precision::fp64)
      : engine_(precision == Precision::fp64 ? with_default_variants(engine) : engine),
        input_(workloads::read_workload(io::parse_document(text, "the check", overrides))),
        owned_(input_->set_up(engine_, precision)) {
    run_to_end(engine_, solver_);
  }

  double figure(const std::string& name) const {
    const workloads::Figures all = solver_.figures();
    return std::map(all.begin(), all.end()).at(name);
  }

  /// Whole, on every rank.
  std::map<std::string, Numbers> tables() const {
    std::map<std::string, Numbers> all;
    solver_.tabulate([&](const workloads::Table& table) {
      Numbers values(table.rows * table.columns);
      for (const auto& [row, piece] : table.pieces)
        std::ranges::copy(piece, &values[row * table.columns]);
      all[table.name] = engine_.world().sum(values);
    });
    return all;
  }

  /// One after another.
  Numbers traces() const {
    Numbers all;
    for (const auto& recording : solver_.recordings())
      all.insert(all.end(), recording.velocity.begin(), recording.velocity.end());
    return all;
  }

 private:
  runtime::Engine engine_;
  std::unique_ptr<workloads::Workload> input_;
  std::unique_ptr<workloads::Solver> owned_;
  workloads::FieldSolver& solver_ = dynamic_cast<workloads::FieldSolver&>(*owned_);
};

inline double l2_difference(const Numbers& got,
                            const std::function<double(std::size_t)>& expected) {
  double difference = 0, size = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    difference += std::pow(got[i] - expected(i), 2);
    size += std::pow(expected(i), 2);
  }
  return std::sqrt(difference / size);
}

inline double l2_difference(const Numbers& got, const Numbers& expected) {
  return l2_difference(got, [&](std::size_t i) { return expected[i]; });
}

/// `coarse` and `fine` are the errors before and after a step or an edge is halved.
inline Finding has_order(const std::string& what, double coarse, double fine, double order,
                         double margin) {
  return {fmt::format("{}: order against {}", what, order),
          std::abs(std::log2(coarse / fine) - order), margin};
}

}  // namespace starsem::verification
