#include <fmt/format.h>

#include "miniapp/cli/commands.hpp"
#include "miniapp/cli/common.hpp"
#include "miniapp/cli/workloads.hpp"
#include "miniapp/runtime/machine/free_memory.hpp"
#include "miniapp/runtime/machine/share.hpp"
#include "miniapp/waves/domain/mesh_report.hpp"
#include "miniapp/waves/domain/share_plan.hpp"
#include "starsem/error.hpp"

namespace starsem::cli {
namespace {

using Rows = std::vector<std::pair<std::string_view, std::string>>;

std::string table(const std::string& heading, const Rows& rows) {
  std::string text = heading + "\n";
  for (const auto& [label, value] : rows) text += fmt::format("  {:<20}{}\n", label, value);
  return text;
}

template <class Real>
std::string memory_text(const Simulation<Real>& simulation, waves::RunKind kind) {
  const auto [host, gpu] = waves::estimate_memory(waves::hardware_of(simulation.body.engine()),
                                                  simulation.body.domain().problem,
                                                  precision_of<Real>, kind, simulation.axis.steps);
  return fmt::format("about {} per rank on the host{}", runtime::bytes_text(host),
                     gpu > 0 ? ", and " + runtime::bytes_text(gpu) + " on GPUs" : "");
}

/// How well the solids fit each Q.
void add_attenuation(Rows& rows, const io::Case& input) {
  if (input.losses.empty()) return;
  const waves::Attenuation& attenuation = input.problem.attenuation;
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

template <class Real>
std::string report(const io::Case& input, const Simulation<Real>& simulation) {
  const waves::Domain& domain = simulation.body.domain();
  const waves::Problem& problem = domain.problem;
  const waves::TimeAxis& axis = simulation.axis;
  const auto [worst, shortest_period] = waves::report_mesh(domain);
  Rows rows{
      {"Mesh", fmt::format("{} elements of degree {}, {:.0f} nodes", problem.mesh->element_count(),
                           problem.degree, waves::count_nodes(domain))},
      {"Mesh quality", fmt::format("edges from {:.4g} to {:.4g} m, scaled Jacobian at least {:.3f}",
                                   worst.shortest_edge, worst.longest_edge, worst.scaled_jacobian)},
      {"Sources", fmt::format("{}", problem.sources.size())},
      {"Receivers", fmt::format("{}", problem.receivers.size())},
      {"Stable dt", fmt::format("up to {:.4g} s; the default is {} s", simulation.stability_limit,
                                waves::default_time_step(simulation.stability_limit))},
      {"Time", fmt::format("{} steps of {} s, from {:.6g} to {:.6g} s", axis.steps, axis.dt,
                           axis.start, axis.at(axis.steps - 1))},
      {"Shortest period", fmt::format("{:.3g} s ({:.3g} Hz), at five points per wavelength",
                                      shortest_period, 1 / shortest_period)},
      {"Memory for run", memory_text(simulation, waves::RunKind::forward)},
      {"Memory for adjoint", memory_text(simulation, waves::RunKind::adjoint) + ", plus --memory"}};
  add_attenuation(rows, input);
  return table(problem.origin + " is valid.", rows);
}

std::string share_report(const Invocation& call, const io::Case& input, int ranks) {
  const Settings settings = settings_of(call);
  const int blocks = settings.blocks.value_or(ranks);
  const mesh::GlobalId elements = input.problem.mesh->element_count();
  const double points = std::pow(input.problem.degree + 1, 3) * static_cast<double>(elements);
  const auto memory_on = [&](Device device) {
    const waves::Hardware hardware{ranks,
                                   {device == Device::cpu, device == Device::gpu},
                                   settings.deterministic,
                                   settings.storage};
    return waves::estimate_memory(hardware, input.problem, settings.precision,
                                  waves::RunKind::forward, input.time.steps)[device];
  };
  const auto [fewest, most] = waves::block_limits(input.problem, ranks);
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
  const waves::SharePlan plan = waves::plan_share(input.problem, ranks, blocks);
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
        fmt::format("{:.3f} s, and {} at the peak", plan.seconds,
                    runtime::bytes_text(static_cast<double>(runtime::peak_host_memory())))}});
}

}  // namespace

void check(Invocation& call) {
  const Options own{{"ranks", "N", "instead, plan one rank's share of a run on so many"}};
  if (!call.parse({own, case_options(), device_options(), task_options(), scheduling_options()}))
    return;
  io::Document document = load_document(call);
  if (document.names_workload()) return check_workload(call, std::move(document));
  const std::optional<int> ranks = call.number("ranks", 1);
  const io::Case input = load_case(call, std::move(document));
  if (ranks) return call.console.say(share_report(call, input, *ranks));
  with_precision(call, [&]<class Real>(Real) {
    const Workers machine(call);
    const Simulation<Real> simulation(machine.engine(), input, waves::RunKind::forward);
    warn_of_times(call, input, simulation.axis);
    call.console.say(report(input, simulation));
  });
}

}  // namespace starsem::cli
