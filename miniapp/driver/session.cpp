#include "miniapp/driver/session.hpp"

#include <fmt/format.h>

#include "miniapp/runtime/graph/watcher.hpp"
#include "miniapp/runtime/machine/free_memory.hpp"
#include "miniapp/waves/domain/new_model.hpp"
#include "miniapp/waves/input/case_file.hpp"
#include "miniapp/waves/input/checks.hpp"
#include "miniapp/waves/run/workload.hpp"
#include "miniapp/waves/smoothing/smoothing.hpp"
#include "miniapp/waves/stepping/local_steps.hpp"
#include "miniapp/waves/stepping/stability.hpp"

namespace starsem::driver {
namespace {

runtime::World& checked(runtime::World& world) {
  world.refuse_lone_copies();
  return world;
}

runtime::Watcher watcher_for(const runtime::World& world, const Progress& progress) {
  return runtime::Watcher([&](double share) {
    if (progress) together(world, [&] { progress(share); });
  });
}

/// Makes sure first that every shot has its files.
waves::ShotList list_of(const runtime::World& world, std::span<const ObservedShot> shots) {
  world.on_root([&] {
    for (const ObservedShot& own : shots) {
      if (!own.path.empty()) io::find_recordings(own.path, own.processing.quantity);
    }
  });
  return {shots.size(), [shots](std::size_t s) { return shots[s].shot; }};
}

std::string label_of(std::span<const ObservedShot> shots, std::size_t s) {
  return shots.size() > 1 ? "shot " + shots[s].name + ": " : "";
}

template <class Real>
class SessionIn : public Session {
 public:
  SessionIn(const runtime::Engine& machine, io::Case read)
      : Session(machine, std::move(read)),
        simulation_(engine, input, input.time, waves::RunKind::forward) {
    axis = simulation_.axis;
    std::ranges::copy(io::check_times(input, axis), std::back_inserter(input.warnings));
  }

  const waves::Domain& domain() const override { return simulation_.domain; }

  const waves::PointModel& model() override {
    if (!domain().model.density.empty()) return domain().model;
    if (first_model_.density.empty()) first_model_ = waves::tabulate_model(simulation_.domain);
    return first_model_;
  }

  /// The stable step is computed again only when its bound no longer vouches for the time step.
  void set_model(waves::PointModel next) override {
    waves::Domain& own = simulation_.domain;
    double limit = simulation_.stability_limit / waves::check_model(own, next, model());
    std::swap(own.model, next);
    simulation_.body.set_model();
    try {
      const bool is_local = simulation_.body.levels && waves::fit_levels(simulation_.body, axis.dt);
      if (limit < axis.dt && !is_local) limit = waves::stability_limit(simulation_.body);
      if (limit < axis.dt && !is_local) {
        throw InputError(fmt::format(
            "the model: it is stable only up to a time step of {:.4g} s; set time.dt below that",
            limit));
      }
    } catch (const std::runtime_error&) {
      std::swap(own.model, next);
      simulation_.body.set_model();
      throw;
    }
    simulation_.stability_limit = limit;
    input.resolved_frequency = waves::resolved_frequency(own);
    // It takes a while to give so much memory back, and nothing need wait for that.
    freed_ =
        std::async(std::launch::async,
                   [old = std::array{std::move(next), std::exchange(first_model_, {})}]() mutable {
                     old = {};
                   });
  }

  waves::ShotSums run(waves::ShotList shots) const override {
    const auto receivers = [&](std::size_t s) { return shots.shot(s).receivers.size(); };
    require_memory(
        shots.shot(std::ranges::max(std::views::iota(std::size_t{0}, shots.count), {}, receivers)),
        shots.objective ? waves::RunKind::adjoint : waves::RunKind::forward);
    return waves::run_shots(simulation_.body, axis, std::move(shots));
  }

 private:
  double stability_limit() const override { return simulation_.stability_limit; }

  /// For what it needs beyond the forward run that the set-up has allowed for.
  void require_memory(const waves::Shot& shot, waves::RunKind kind) const {
    const waves::Problem problem{domain().region, shot};
    waves::MemoryEstimate memory{engine, problem, precision_of<Real>, kind};
    auto needed = memory.of_traces(axis.steps);
    if (kind == waves::RunKind::adjoint) {
      needed = memory.total(axis.steps);
      memory.kind = waves::RunKind::forward;
      const auto [host, gpu] = memory.total(/*steps=*/0);
      needed = {needed.cpu - host, needed.gpu - gpu};
    }
    runtime::require_free(engine, problem.origin, needed);
  }

  waves::Simulation<Real> simulation_;
  /// The case's, from when it is first needed until another is set.
  waves::PointModel first_model_;
  std::future<void> freed_;
};

}  // namespace

Workers::Workers(const Settings& settings)
    : world(settings.communicator), machine(checked(world), settings) {}

void together(const runtime::World& world, const std::function<void()>& work) {
  std::exception_ptr own;
  try {
    world.together([&] {
      try {
        work();
      } catch (const std::exception&) {
        own = std::current_exception();
        throw;
      }
    });
  } catch (const std::exception&) {
    std::rethrow_exception(own ? own : std::current_exception());
  }
}

std::unique_ptr<Session> Session::make(runtime::Engine engine, Precision precision,
                                       const std::function<io::Document()>& read) {
  engine.selection = engine.selection.afresh();
  io::Document document;
  engine.world().together([&] { document = read(); });
  io::Case input = io::read_case(std::move(document), &engine.world());
  if (input.is_of_noise())
    throw InputError(input.problem.origin + ": has [noise] in place of sources; use starsem noise");
  io::require_resolved(input);
  waves::note_idle_storage(input, engine.storage);
  if (!engine.runtime.launch_warning().empty())
    input.warnings.push_back(engine.runtime.launch_warning());
  if (precision == Precision::fp32)
    return std::make_unique<SessionIn<float>>(engine, std::move(input));
  return std::make_unique<SessionIn<double>>(engine, std::move(input));
}

std::vector<double> Session::smooth(std::span<const double> values, double horizontal,
                                    double vertical, const Progress& progress) const {
  const runtime::Watcher watcher = watcher_for(engine.world(), progress);
  return waves::smooth(domain(), values, {horizontal, vertical});
}

void Session::forward(std::span<const waves::Shot> shots, const Take& take,
                      const Progress& progress) const {
  if (shots.empty()) return;
  const runtime::Watcher watcher = watcher_for(engine.world(), progress);
  run({shots.size(), [&](std::size_t s) { return shots[s]; },
       [&](std::size_t /*s*/, const waves::Survey& survey, const auto& own) {
         take(survey, own);
       }});
}

std::vector<Comparison> Session::compare(std::span<const ObservedShot> shots,
                                         const AnyMeasure& measure, const Progress& progress) {
  const runtime::Watcher watcher = watcher_for(engine.world(), progress);
  std::vector<Comparison> all;
  waves::ShotList list = list_of(engine.world(), shots);
  list.take = [&](std::size_t s, const waves::Survey& survey, const auto& own) {
    const std::string label = label_of(shots, s);
    all.push_back(waves::labelled(label, [&] {
      return comparison_of(objectives_for(survey, label), shots[s], measure, own);
    }));
  };
  run(std::move(list));
  return all;
}

waves::AdjointResult Session::gradient(std::span<const ObservedShot> shots,
                                       const AnyMeasure& measure,
                                       const waves::AdjointOptions& options,
                                       const Progress& progress) {
  const runtime::Watcher watcher = watcher_for(engine.world(), progress);
  waves::ShotList list = list_of(engine.world(), shots);
  list.recorded = 0;
  list.options = options;
  list.objective = [&](std::size_t s, const waves::Survey& survey) {
    const std::string label = label_of(shots, s);
    const waves::Objectives make = objectives_for(survey, label);
    return waves::labelled_objective(label, [&] {
      return make.without_aliasing(objective_of(make, shots[s], measure), options.stride,
                                   stability_limit());
    });
  };
  return run(std::move(list)).whole.value();  // NOLINT(*-optional-access)
}

waves::Objectives Session::objectives_for(const waves::Survey& survey, const std::string& label) {
  return {survey, axis, input.fastest_speed,
          [this, label](const std::string& warning) { input.warnings.push_back(label + warning); }};
}

}  // namespace starsem::driver
