#include "starsem/solver.hpp"

#include "miniapp/driver/machine.hpp"
#include "miniapp/driver/simulation.hpp"
#include "miniapp/waves/input/case_file.hpp"
#include "miniapp/waves/input/checks.hpp"
#include "miniapp/waves/survey/forward.hpp"

namespace starsem {
namespace {

/// MPI cannot start twice, so all the Solvers of a process share this.
const runtime::World& the_world() {
  static const runtime::World world;
  world.refuse_lone_copies();
  return world;
}

std::vector<Traces> traces_of(const waves::Domain& domain, const waves::ForwardResult& result,
                              std::int64_t steps) {
  std::vector<Traces> receivers(domain.problem.receivers.size());
  for (std::size_t r = 0; r < receivers.size(); ++r) {
    Traces& traces = receivers[r];
    traces.name = domain.problem.receivers[r].name;
    for (const auto& sample : waves::share_seismogram(domain, result, r, steps)) {
      traces.displacement.push_back(sample.displacement);
      traces.velocity.push_back(sample.velocity);
      traces.acceleration.push_back(sample.acceleration);
      traces.pressure.push_back(sample.pressure);
      traces.strain.push_back(sample.strain);
    }
  }
  return receivers;
}

}  // namespace

struct Solver::State {
  explicit State(const Settings& settings)
      : precision(settings.precision), machine(the_world(), settings) {}

  Precision precision;
  driver::Machine machine;
};

Solver::Solver(const Settings& settings) : state_(std::make_unique<State>(settings)) {}

Solver::~Solver() = default;

int Solver::rank() const { return state_->machine.engine().world().rank(); }

Result Solver::run(const std::filesystem::path& case_file,
                   const std::vector<std::string>& overrides) const {
  runtime::Engine engine = state_->machine.engine();
  engine.selection = engine.selection.afresh();
  io::Case input;
  engine.world().together([&] { input = io::read_case(io::read_document(case_file, overrides)); });
  io::require_resolved(input);
  driver::note_idle_storage(input, engine.storage);
  if (!engine.runtime.launch_warning().empty()) {
    input.warnings.push_back(engine.runtime.launch_warning());
  }
  return driver::with_precision(state_->precision, [&]<class Real>(Real) {
    const driver::Simulation<Real> simulation(engine, input, waves::RunKind::forward);
    const auto& [body, limit, axis] = simulation;
    std::ranges::copy(io::check_times(input, axis), std::back_inserter(input.warnings));
    return Result{axis.start, axis.dt,
                  traces_of(body.domain(), waves::run_forward(body, axis), axis.steps),
                  input.warnings};
  });
}

}  // namespace starsem
