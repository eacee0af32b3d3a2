// Shots with their data, and misfits that an embedding program computes itself.
#pragma once

#include <variant>

#include "miniapp/waves/input/case.hpp"
#include "miniapp/waves/run/objective.hpp"

namespace starsem::driver {

struct ObservedShot {
  std::string name;
  waves::Shot shot;
  waves::Processing processing;
  io::Path path{};                                     ///< of its recordings,
  std::optional<std::vector<Recording>> recordings{};  ///< or else those themselves
};

std::vector<ObservedShot> shots_of(const io::Case& input);

/// A shot's traces as a misfit sees them, the same on all ranks. Dead ones are left out.
struct Comparison {
  std::string shot;
  std::vector<std::string> ids{};  ///< NET.STA.CHA
  /// Trace after trace, with a value for each step.
  std::vector<double> synthetic{}, observed{}, weights{};
  double misfit = 0;
};

/// Gives a shot's misfit Ψ, and the f with δΨ = Δt Σ f δsynthetic. All ranks call it, and throw
/// together.
using MeasureFunction = std::function<std::pair<double, std::vector<double>>(Comparison)>;
using AnyMeasure = std::variant<waves::Measure, MeasureFunction>;

/// A function needs no data: without any, it gets the displacements, with zeros beside them.
/// All ranks call these.
waves::Objective objective_of(const waves::Objectives& make, const ObservedShot& data,
                              const AnyMeasure& measure);
Comparison comparison_of(const waves::Objectives& make, const ObservedShot& data,
                         const AnyMeasure& measure, const std::vector<waves::Seismogram>& own);

}  // namespace starsem::driver
