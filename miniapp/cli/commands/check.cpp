#include "miniapp/cli/commands/commands.hpp"
#include "miniapp/cli/solve.hpp"
#include "miniapp/waves/run/report.hpp"

namespace starsem::cli {
namespace {

void check_workload(const Invocation& call, const workloads::Workload& workload) {
  const Workers machine(call);
  const auto solver = workload.set_up(machine.engine(), settings_of(call).precision);
  const std::string details = solver->details();
  call.console.say(details.empty()
                       ? workload.origin + " is valid.\n" + description(machine.engine(), *solver)
                       : details);
}

}  // namespace

void check(Invocation& call) {
  const Options own{{"ranks", "N", "instead, plan one rank's share of a run on so many"}};
  if (!call.parse({own, case_options(), device_options(), task_options(), scheduling_options()}))
    return;
  io::Document document = load_document(call);
  if (document.names_workload())
    return check_workload(call, *load_workload(call, std::move(document)));
  const std::optional<int> ranks = call.number("ranks", 1);
  const waves::WaveWorkload workload = load_waves(call, std::move(document));
  if (!ranks) return check_workload(call, workload);

  const Settings settings = settings_of(call);
  std::optional<driver::Machine> machine;
  const auto start_engine = [&]() -> const runtime::Engine& {
    const Settings one_core{
        .cpus = 1, .deterministic = settings.deterministic, .storage = settings.storage};
    return machine.emplace(call.world(), one_core).engine();
  };
  call.console.say(waves::describe_share(workload.input, settings, *ranks, start_engine));
}

}  // namespace starsem::cli
