// A case, as its file describes it, and the problem that it poses.
#pragma once

#include <optional>

#include "mesh/box.hpp"
#include "miniapp/waves/problem.hpp"
#include "miniapp/waves/window.hpp"

namespace starsem::io {

inline constexpr int max_elements_per_axis = 100'000;
inline constexpr std::int64_t max_steps = 100'000'000;

struct Material {
  waves::Medium medium;
  double lowest_z, highest_z;  ///< of the centres of its elements
  std::string place;           ///< for messages

  bool holds(double z) const { return lowest_z <= z && z <= highest_z; }
};

struct TimeSettings {
  double start = 0;
  std::optional<double> dt;
  std::int64_t steps = 0;  ///< 0 if the duration is given
  double duration = 0;
  std::string dt_place;  ///< for messages
};

enum class Field : std::uint8_t { displacement, velocity, acceleration, pressure, strain };

/// A window of the misfit, and the traces that it is for.
struct WindowRule {
  waves::Window window;
  std::optional<std::size_t> receiver;  ///< by default all
  std::set<int> components;
  std::string place;  ///< for messages
};

struct Case {
  mesh::Box box;
  waves::Problem problem;
  std::vector<Material> materials;  ///< those in use
  TimeSettings time;
  std::vector<WindowRule> windows;
  std::set<Field> fields;
  std::vector<std::string> warnings;
  std::string text;  ///< TOML, with the overrides and defaults filled in
};

/// Later materials win.
waves::Model layered_model(std::vector<Material> materials);

waves::TimeAxis time_axis_at(const Case& input, double dt);

/// Throws InputError if the case's dt is above the stability limit.
waves::TimeAxis time_axis(const Case& input, double stability_limit);

}  // namespace starsem::io
