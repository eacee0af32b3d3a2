#include "miniapp/waves/run/report.hpp"

#include <fmt/format.h>

#include "miniapp/runtime/machine/free_memory.hpp"
#include "miniapp/runtime/machine/share.hpp"
#include "miniapp/waves/domain/mesh_report.hpp"
#include "miniapp/waves/domain/share_plan.hpp"
#include "miniapp/waves/run/memory.hpp"
#include "starsem/error.hpp"

namespace starsem::waves {
namespace {

using Rows = std::vector<std::pair<std::string_view, std::string>>;

std::string table(const std::string& heading, const Rows& rows) {
  std::string text = heading + "\n";
  for (const auto& [label, value] : rows) text += fmt::format("  {:<20}{}\n", label, value);
  return text;
}

std::string memory_text(const MemoryEstimate& memory, std::int64_t steps) {
  const auto [host, gpu] = memory.total(steps);
  return fmt::format("about {} per rank on the host{}", runtime::bytes_text(host),
                     gpu > 0 ? ", and " + runtime::bytes_text(gpu) + " on GPUs" : "");
}

void add_levels(Rows& rows, const Stepping& stepping) {
  if (stepping.levels.empty()) return;
  rows.emplace_back("Local steps", fmt::format("{} levels; the expected gain is {:.2f}",
                                               stepping.levels.size(), stepping.expected_gain));
  for (int level = 0; const double count : stepping.levels) {
    rows.emplace_back("", fmt::format("{:.0f} elements at {:.6g} s", count,
                                      std::ldexp(stepping.axis.dt, -level++)));
  }
}

/// How well the solids fit each Q.
void add_attenuation(Rows& rows, const io::Case& input) {
  if (input.losses.empty()) return;
  const Attenuation& attenuation = input.problem.attenuation;
  const auto [low, high, reference, solids] = attenuation.settings();
  rows.emplace_back("Attenuation",
                    fmt::format("{} solids from {:.3g} to {:.3g} Hz; the speeds hold at {:.3g} Hz",
                                solids, low, high, reference));
  for (const auto& [q, place] : input.losses) {
    const auto [least, most] = attenuation.realised_q(q);
    rows.emplace_back(
        "", fmt::format("Q = {:.6g} is fitted by {:.4g} to {:.4g}, within {:.1f}%", 1 / q, least,
                        most, 100 * std::max(1 - least * q, most * q - 1)));
  }
}

}  // namespace

std::string describe(const io::Case& input, const Domain& domain, const Stepping& stepping,
                     Precision precision) {
  const TimeAxis& axis = stepping.axis;
  const Problem& problem = input.problem;
  const auto memory_for = [&](RunKind kind) {
    return memory_text({domain.engine, problem, precision, kind}, axis.steps);
  };
  const auto [worst, shortest_period] = report_mesh(domain);
  Rows rows{
      {"Mesh", fmt::format("{} elements of degree {}, {:.0f} nodes", problem.mesh->element_count(),
                           problem.degree, count_nodes(domain))},
      {"Mesh quality", fmt::format("edges from {:.4g} to {:.4g} m, scaled Jacobian at least {:.3f}",
                                   worst.shortest_edge, worst.longest_edge, worst.scaled_jacobian)},
      {"Sources", fmt::format("{}", problem.sources.size())},
      {"Receivers", fmt::format("{}", input.stations().size())},
      {"Stable dt", fmt::format("up to {:.4g} s; {} is {} s", stepping.stability_limit,
                                stepping.levels.empty() ? "the default" : "without local steps it",
                                io::default_time_step(stepping.stability_limit))},
      {"Time", fmt::format("{} steps of {} s, from {:.6g} to {:.6g} s", axis.steps, axis.dt,
                           axis.start, axis.at(axis.steps - 1))},
      {"Shortest period", fmt::format("{:.3g} s ({:.3g} Hz), at five points per wavelength",
                                      shortest_period, 1 / shortest_period)},
      {"Memory for run", memory_for(RunKind::forward)},
      {"Memory for adjoint", memory_for(RunKind::adjoint) + ", plus --memory"}};
  if (!input.shots.empty()) {
    rows.emplace(
        rows.begin() + 2, "Shots",
        fmt::format("{}; the sources and receivers are those of the first", input.shots.size()));
  }
  if (problem.pml.exists()) {
    const auto& [low, high] = problem.pml.inner;
    rows.emplace_back(
        "PML", fmt::format("outside x {:.6g} to {:.6g}, y {:.6g} to {:.6g}, z {:.6g} to {:.6g} m",
                           low.x, high.x, low.y, high.y, low.z, high.z));
  }
  add_levels(rows, stepping);
  add_attenuation(rows, input);
  return table(problem.origin + " is valid.", rows);
}

std::string describe_share(const io::Case& input, const Settings& settings, int ranks,
                           const std::function<const runtime::Engine&()>& start_engine) {
  const int blocks = settings.blocks.value_or(ranks);
  const mesh::GlobalId elements = input.problem.mesh->element_count();
  const double points = std::pow(input.problem.degree + 1, 3) * static_cast<double>(elements);
  const auto [fewest, most] = block_limits(input.problem, ranks);
  if (blocks < ranks || blocks > most) {
    throw InputError(
        fmt::format("--ranks {}: give each rank a block; these {} elements make at most {}", ranks,
                    elements, most));
  }
  if (blocks < fewest || 16 * points / ranks > static_cast<double>(runtime::free_host_memory())) {
    throw InputError(fmt::format(
        "--ranks {}: one rank's share is too large to plan here; raise --ranks or --blocks",
        ranks));
  }
  const SharePlan plan = plan_share(input.problem, ranks, blocks);
  const auto peak = static_cast<double>(runtime::peak_host_memory());
  MemoryEstimate memory{start_engine(), input.problem, settings.precision, RunKind::forward, ranks};
  const auto memory_on = [&](Device device) {
    memory.uses = {device == Device::cpu, device == Device::gpu};
    return memory.total(input.time.steps)[device];
  };
  const std::size_t node_bytes = settings.precision == Precision::fp32 ? 12 : 24;
  return table(
      fmt::format("The share of rank {} of {}, one of the busiest:", plan.rank, ranks),
      {{"Elements", fmt::format("{}, of which {} on the rim", plan.elements, plan.rim_elements)},
       {"Neighbours", fmt::format("{} ranks", plan.neighbours)},
       {"Halo", fmt::format("{} bytes sent per step", plan.halo_nodes * node_bytes)},
       {"Memory for run", fmt::format("about {} on a GPU, or {} with CPU workers",
                                      runtime::bytes_text(memory_on(Device::gpu)),
                                      runtime::bytes_text(memory_on(Device::cpu)))},
       {"Planning it took",
        fmt::format("{:.3f} s, and {} at the peak", plan.seconds, runtime::bytes_text(peak))}});
}

}  // namespace starsem::waves
