#include "miniapp/compare/comparison.hpp"

#include <algorithm>

#include "mesh/block.hpp"
#include "miniapp/compare/trial_mesh.hpp"
#include "miniapp/compare/trial_run.hpp"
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

std::vector<Score> score_variants(runtime::Runtime& runtime, const Registry& variants,
                                  const codelets::Need& need,
                                  const std::optional<mesh::GridIndex>& grid) {
  const runtime::Worker worker = runtime.workers(need.device)[0];
  const Variant& reference = codelets::Selection(variants, {"reference"})
                                 .pick({need.operation, need.device, Precision::fp64, need.degree});
  std::vector<Score> scores;
  for (const Variant* variant : codelets::variants_for(variants, need)) {
    scores.push_back({variant, 0, true, 0, 0});
  }
  // The small mesh leaves SIMD batches and blocks of GPU threads partly filled.
  for (const mesh::GridIndex& size :
       {mesh::GridIndex{7, 3, 3}, grid.value_or(timing_grid(need.device, need.degree))}) {
    const codelets::TrialMesh mesh = trial_mesh(size, need.degree);
    const Results expected = TrialRun(runtime.graph(), worker, reference, mesh).results();
    for (Score& score : scores) {
      TrialRun run(runtime.graph(), worker, *score.variant, mesh);
      const Results results = run.results();
      score.error = std::max(score.error, relative_difference(results, expected));
      score.repeats = score.repeats && run.results() == results;
      score.seconds = run.seconds(need.device == Device::cpu ? 3 : 10);
      score.bytes = run.bytes();
      score.storage_tolerance = run.storage_tolerance();
    }
  }
  return scores;
}

}  // namespace starsem::compare
