// The public API.
#include "starsem/simulation.hpp"

#include "miniapp/driver/session.hpp"
#include "miniapp/waves/input/checks.hpp"

namespace starsem {
namespace {

Result result_of(const driver::Session& session, const waves::Survey& survey,
                 const std::vector<waves::Seismogram>& own) {
  return {session.axis.start, session.axis.dt, driver::traces_of(survey, own, session.axis),
          session.input.warnings};
}

Result run_shot(const driver::Session& session, const waves::Shot& shot) {
  Result result;
  session.forward({&shot, 1}, [&](const waves::Survey& survey, const auto& own) {
    result = result_of(session, survey, own);
  });
  return result;
}

}  // namespace

struct Solver::State {
  Precision precision;
  driver::Workers workers;

  explicit State(const Settings& settings) : precision(settings.precision), workers(settings) {}

  std::unique_ptr<driver::Session> open(const std::filesystem::path& case_file,
                                        const std::vector<std::string>& overrides) const {
    return driver::Session::make(workers.machine.engine(), precision,
                                 [&] { return io::read_document(case_file, overrides); });
  }
};

Solver::Solver(const Settings& settings) : state_(std::make_unique<State>(settings)) {}

Solver::~Solver() = default;

int Solver::rank() const { return state_->workers.world.rank(); }

Result Solver::run(const std::filesystem::path& case_file,
                   const std::vector<std::string>& overrides) const {
  return Simulation(*this, case_file, overrides).forward();
}

Simulation::Simulation(const std::filesystem::path& case_file,
                       const std::vector<std::string>& overrides, const Settings& settings)
    : own_solver_(std::make_unique<Solver>(settings)),
      session_(own_solver_->state_->open(case_file, overrides)) {}

Simulation::Simulation(const Solver& solver, const std::filesystem::path& case_file,
                       const std::vector<std::string>& overrides)
    : session_(solver.state_->open(case_file, overrides)) {}

Simulation::~Simulation() = default;

int Simulation::rank() const { return session_->engine.world().rank(); }

std::vector<double> Simulation::times() const {
  std::vector<double> all(session_->axis.steps);
  for (std::int64_t n = 0; n < session_->axis.steps; ++n) all[n] = session_->axis.at(n);
  return all;
}

Shot Simulation::shot() const { return driver::shot_of(session_->input.problem, session_->axis); }

Points Simulation::points() const { return driver::points_of(session_->domain()); }

Model Simulation::model() const {
  const auto& [density, vp, vs] = session_->model();
  return {density, vp, vs};
}

void Simulation::set_model(Model model) {
  session_->set_model({std::move(model.density), std::move(model.vp), std::move(model.vs)});
}

std::vector<double> Simulation::smooth(const std::vector<double>& values, double horizontal,
                                       double vertical) const {
  return session_->smooth(values, horizontal, vertical);
}

Result Simulation::forward(const Shot& shot) const {
  return run_shot(*session_, driver::checked_shot(shot, session_->input, session_->axis));
}

Result Simulation::forward() const {
  io::require_resolved(session_->input);
  return run_shot(*session_, session_->input.problem);
}

Gradient Simulation::gradient(const Shot& shot, const std::vector<Traces>& observed) const {
  const driver::Session& session = *session_;
  Result traces;
  waves::ShotList list{1, [own = driver::checked_shot(shot, session.input, session.axis)](
                              std::size_t /*s*/) { return own; }};
  list.take = [&](std::size_t /*s*/, const waves::Survey& survey, const auto& own) {
    traces = result_of(session, survey, own);
  };
  list.objective = [&](std::size_t /*s*/, const waves::Survey& survey) {
    return waves::Objective{
        waves::waveform_misfit(driver::traces_of(survey, observed, session.axis))};
  };
  // NOLINTNEXTLINE(*-optional-access)
  const waves::AdjointResult result = session.run(std::move(list)).whole.value();
  Gradient gradient = driver::values_of(result.kernels);
  gradient.traces = std::move(traces);
  gradient.misfit = result.misfit;
  return gradient;
}

}  // namespace starsem
