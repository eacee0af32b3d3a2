#include "miniapp/driver/compare/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codelets/registry/builtin.hpp"
#include "mesh/blocks/block.hpp"
#include "miniapp/driver/compare/trial_run.hpp"
#include "starsem/error.hpp"

namespace starsem::compare {

mesh::GridIndex timing_grid(Device device, int degree) {
  const mesh::GlobalId side = (device == Device::cpu ? 64 : 160) / std::max(degree, 2);
  return {side, side, side};
}

void require_memory(const runtime::Runtime& runtime, const codelets::Need& need,
                    const mesh::GridIndex& grid) {
  constexpr double bytes_per_point = 400;  // in FP64, with the copies that are compared
  const double points =
      static_cast<double>(grid[0] * grid[1] * grid[2]) * std::pow(need.degree + 1, 3);
  const std::size_t free =
      std::min(runtime.free_memory(Device::cpu), runtime.free_memory(need.device));
  if (points > mesh::max_block_points || bytes_per_point * points > static_cast<double>(free)) {
    throw InputError("the comparison does not fit in memory; lower --elements");
  }
}

std::vector<Score> score_variants(runtime::Runtime& runtime,
                                  const std::vector<const Variant*>& variants, int degree,
                                  const std::vector<mesh::GridIndex>& grids) {
  const Device device = variants[0]->device;
  const runtime::Worker worker = runtime.workers(device)[0];
  const Variant& reference = codelets::Selection(codelets::builtin_variants(), {"reference"})
                                 .pick({variants[0]->operation, device, Precision::fp64, degree});
  std::vector<Score> scores;
  scores.reserve(variants.size());
  for (const Variant* variant : variants) scores.push_back({variant});
  for (const mesh::GridIndex& grid : grids) {
    const codelets::TrialMesh mesh = trial_mesh(grid, degree);
    std::map<std::pair<bool, bool>, Results> of_abilities;
    for (Score& score : scores) {
      if (!score.fault.empty()) continue;
      Results& expected = of_abilities[{score.variant->takes_packed, score.variant->advances}];
      if (expected.empty())
        expected = TrialRun(runtime.graph(), worker, reference, mesh, score.variant).results();
      TrialRun run(runtime.graph(), worker, *score.variant, mesh);
      const Results results = run.results();
      score.error = std::max(score.error, relative_difference(results, expected));
      score.tolerance =
          run.storage_tolerance() + (score.variant->precision == Precision::fp32 ? 1e-5 : 1e-13);
      score.repeats = run.results() == results && score.repeats;
      score.fault = run.trespass();
      // A bias can hide in the tolerance of halves. Rounding's share of it falls with their number.
      const double largest_bias = 1e-4 + score.tolerance / std::sqrt(expected[0].size());
      const double excess = bias(results, expected);
      if (score.is_correct() && std::abs(excess) > largest_bias)
        score.fault = fmt::format("has a bias of {:.1e}", excess);
      score.seconds =
          score.fault.empty() ? run.seconds(score.variant->device == Device::cpu ? 3 : 10) : 0;
      score.bytes = run.bytes();
    }
  }
  return scores;
}

}  // namespace starsem::compare
