#include <fmt/core.h>

#include "miniapp/cli/commands.hpp"
#include "miniapp/cli/common.hpp"
#include "miniapp/waves/mesh_report.hpp"
#include "miniapp/waves/stability.hpp"

namespace starsem::cli {
namespace {

template <class Real>
std::string memory_text(const Simulation<Real>& simulation, waves::RunKind kind) {
  const auto [host, gpu] =
      waves::estimate_memory(simulation.solid.engine(), simulation.solid.subdomain().problem,
                             precision_of<Real>, kind, simulation.axis.steps);
  return fmt::format("about {} per rank on the host{}", waves::bytes_text(host),
                     gpu > 0 ? ", and " + waves::bytes_text(gpu) + " on GPUs" : "");
}

template <class Real>
std::string report(const Simulation<Real>& simulation) {
  const waves::Subdomain& subdomain = simulation.solid.subdomain();
  const waves::Problem& problem = subdomain.problem;
  const waves::TimeAxis& axis = simulation.axis;
  const auto [worst, shortest_period] = waves::report_mesh(subdomain);
  const std::vector<std::pair<std::string_view, std::string>> rows{
      {"Mesh", fmt::format("{} elements of degree {}, {:.0f} nodes", problem.mesh->element_count(),
                           problem.degree, waves::count_nodes(subdomain))},
      {"Mesh quality", fmt::format("edges from {:.4g} to {:.4g} m, scaled Jacobian at least {:.3f}",
                                   worst.shortest_edge, worst.longest_edge, worst.scaled_jacobian)},
      {"Sources", fmt::format("{}", problem.sources.size())},
      {"Receivers", fmt::format("{}", problem.receivers.size())},
      {"Stable dt", fmt::format("up to {:.4g} s; the default is {} s", simulation.stability_limit,
                                waves::default_time_step(simulation.stability_limit))},
      {"Time", fmt::format("{} steps of {} s, from {:.6g} to {:.6g} s", axis.steps, axis.dt,
                           axis.start, axis.at(axis.steps - 1))},
      {"Shortest period", fmt::format("{:.3g} s ({:.3g} Hz), at five points per S wavelength",
                                      shortest_period, 1 / shortest_period)},
      {"Memory for run", memory_text(simulation, waves::RunKind::forward)},
      {"Memory for adjoint", memory_text(simulation, waves::RunKind::adjoint) + ", plus --memory"}};
  std::string text = problem.origin + " is valid.\n";
  for (const auto& [label, value] : rows) text += fmt::format("  {:<20}{}\n", label, value);
  return text;
}

}  // namespace

void check(Invocation& call) {
  if (!call.parse({case_options(), device_options(), task_options(), scheduling_options()})) return;
  with_precision(call, [&]<class Real>(Real) {
    const io::Case input = load_case(call);
    const Workers machine(call);
    call.console.say(report(Simulation<Real>(machine.engine(), input, waves::RunKind::forward)));
  });
}

}  // namespace starsem::cli
