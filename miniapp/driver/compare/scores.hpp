// The result of `starsem codelets compare`, for people and for programs.
#pragma once

#include "miniapp/driver/compare/comparison.hpp"

namespace starsem::io {

struct DeviceScores {
  Device device;
  std::string name;
  std::int64_t elements;
  double copy_bandwidth;  ///< bytes read and written per second
  std::vector<compare::Score> scores;
};

std::string scores_table(const std::vector<DeviceScores>& devices);
std::string scores_json(const std::vector<DeviceScores>& devices, int degree, Precision precision);

/// "ok", or what is wrong with the variant.
std::string verdict(const compare::Score& score);

/// One score as a line of JSON.
std::string score_line(const compare::Score& score);
/// Finds such a line in what a process printed.
std::optional<compare::Score> find_score(const std::string& output, const Variant& variant);

}  // namespace starsem::io
