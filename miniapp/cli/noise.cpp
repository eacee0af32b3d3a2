#include "miniapp/waves/adjoint/noise.hpp"

#include "miniapp/cli/commands.hpp"
#include "miniapp/cli/misfit_data.hpp"
#include "miniapp/cli/restarts.hpp"
#include "miniapp/cli/results.hpp"
#include "miniapp/cli/workloads.hpp"
#include "miniapp/waves/output/kernel_file.hpp"
#include "starsem/error.hpp"

namespace starsem::cli {
namespace {

template <class Real>
void correlate(const Invocation& call, const runtime::Engine& engine, const io::Case& input,
               const Output& output, const io::RunLabel& run) {
  const Simulation<Real> simulation(engine, input, waves::RunKind::forward);
  warn_of_times(call, input, simulation.axis);
  announce(call, simulation);
  const waves::ForwardResult result = waves::correlate_noise(simulation.body, simulation.axis);
  stage_forward_results(output, input, simulation, result);
  finish(call, output, input, run, summarise(call, simulation, "noise", result), result.loop);
}

template <class Real>
void find_kernels(const Invocation& call, const runtime::Engine& engine, const io::Case& input,
                  const Output& output, const io::RunLabel& run, MisfitData& data) {
  const Simulation<Real> simulation(engine, input, waves::RunKind::adjoint);
  const waves::Misfit misfit = data.misfit(data.read(simulation.body.domain(), simulation.axis),
                                           simulation.body.domain(), simulation.stability_limit);
  warn_of_times(call, input, simulation.axis);
  announce(call, simulation);
  const auto [structure, strength] =
      waves::run_noise(simulation.body, simulation.axis, misfit, kernel_settings(call));
  data.warn_of_exact_fit(structure.misfit);
  io::Summary summary = summarise(call, simulation, "noise", structure.forward);
  summary.adjoint = io::summarise(structure, strength);
  const io::OutputFolder staged =
      stage_forward_results(output, input, simulation, structure.forward);
  io::write_kernels(staged, structure.kernels);
  io::write_strength_kernel(staged, strength);
  finish(call, output, input, run, summary, structure.forward.loop);
}

}  // namespace

void noise(Invocation& call) {
  const Options own{{"correlations-only", nullptr, "compute no kernels"}};
  if (!call.parse({misfit_options(), own, kernel_options(), output_options(), case_options(),
                   device_options(), task_options(), scheduling_options()}))
    return;
  io::Document document = load_document(call);
  refuse_workload(document, "noise");
  const bool has_kernels = !call.has("correlations-only");
  for (const Options& group : {misfit_options(), kernel_options()}) {
    for (const Option& option : group) {
      if (!has_kernels && call.has(option.name))
        throw InputError(std::string("--") + option.name +
                         " is for kernels; leave it or --correlations-only out");
    }
  }
  const io::Case input = load_case(call, std::move(document));
  if (!input.is_of_noise())
    throw InputError(input.problem.origin + ": has no [noise]; put one in place of the sources");
  MisfitData data(call, input);
  const io::InputFiles files = data.files();
  const io::RunLabel run = label_of(call, "noise", files);
  const Output output(call, files.paths);
  const Workers machine(call);
  with_precision(call, [&]<class Real>(Real) {
    if (!has_kernels) return correlate<Real>(call, machine.engine(), input, output, run);
    find_kernels<Real>(call, machine.engine(), input, output, run, data);
  });
}

}  // namespace starsem::cli
