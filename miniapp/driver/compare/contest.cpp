#include "miniapp/driver/compare/contest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "codelets/registry/builtin.hpp"
#include "miniapp/driver/compare/child_process.hpp"
#include "miniapp/driver/compare/scores.hpp"
#include "starsem/error.hpp"

namespace starsem::driver {
namespace {

/// The rest of the first line that has `start` in it.
std::optional<std::string> line_after(const std::string& text, std::string_view start) {
  const std::size_t found = text.find(start);
  if (found == std::string::npos) return std::nullopt;
  const std::size_t first = found + start.size();
  return text.substr(first, text.find('\n', first) - first);
}

std::string cause_of_death(const ChildResult& child) {
  if (const auto message = line_after(child.output, "starsem: error: "))
    return "fails: " + *message;
  // StarPU reports a fault on the GPU as "oops in FUNCTION (FILE:LINE)... NUMBER: MESSAGE".
  if (const auto report = line_after(child.output, "oops in "))
    return "fails: GPU error " + line_after(*report, "... ").value_or("");
  if (child.signal == 0) return "ends the process";
  return fmt::format("crashes: {}", strsignal(child.signal));
}

compare::Score score_apart(const Contest& contest, const Variant& variant, int degree,
                           const mesh::GridIndex& grid) {
  std::vector<std::string> words{
      "codelets",
      "try",
      variant.operation + "=" + variant.name,
      fmt::format("--degree={}", degree),
      fmt::format("--precision={}", codelets::to_string(variant.precision)),
      fmt::format("--elements={}x{}x{}", grid[0], grid[1], grid[2])};
  if (variant.device == Device::gpu)
    words.push_back(fmt::format("--card={}", contest.runtime.cards()[0]));
  for (const std::string& file : contest.plugins) words.push_back("--plugin=" + file);
  const ChildResult child = run_starsem(words);
  const std::optional<compare::Score> score = io::find_score(child.output, variant);
  if (score && (child.signal == 0 || !score->fault.empty())) return *score;
  return {.variant = &variant, .error = HUGE_VAL, .repeats = false, .fault = cause_of_death(child)};
}

}  // namespace

bool is_plugged_in(const Variant& variant) {
  return std::ranges::none_of(codelets::builtin_variants().variants(), [&](const Variant& builtin) {
    return builtin.run_function == variant.run_function;
  });
}

std::vector<compare::Score> Contest::scores(const codelets::Need& need,
                                            const mesh::GridIndex& grid) const {
  std::vector<const Variant*> builtin;
  std::vector<compare::Score> all;
  for (const Variant* variant : codelets::variants_for(variants, need)) {
    if (is_plugged_in(*variant)) {
      all.push_back(score_apart(*this, *variant, need.degree, grid));
    } else {
      builtin.push_back(variant);
    }
  }
  std::ranges::copy(
      compare::score_variants(runtime, builtin, need.degree, {compare::odd_grid, grid}),
      std::back_inserter(all));
  std::ranges::sort(all, {}, [](const compare::Score& score) { return score.variant->name; });
  return all;
}

void require_correct_variants(const runtime::Engine& engine) {
  engine.world().together([&] {
    for (const auto& [variant, degree] : engine.selection.picks()) {
      if (variant->name == "reference") continue;
      const compare::Score score =
          compare::score_variants(engine.runtime, {variant}, degree, {compare::odd_grid})[0];
      if (score.is_correct()) continue;
      throw NumericalError(fmt::format(
          "variant '{}' of {} fails on random input, with an error of {:.1e} where {:.0e} is "
          "allowed "
          "({}); see starsem codelets compare",
          variant->name, variant->operation, score.error, score.tolerance, io::verdict(score)));
    }
  });
}

}  // namespace starsem::driver
