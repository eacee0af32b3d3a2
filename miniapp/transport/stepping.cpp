// One step of BDFk/EXTk, with B the mass and A the stiffness:
//
//   1. f = B q − ∫ φ c·∇T, at the old time
//   2. makeext on f, with ρ
//   3. f −= (ρ/Δt) B Σ b_j T_j
//   4. in a flow, A p = ∫ ∇φ·B⁻¹f, and then f −= ∫ φ ∇p
//   5. (ρ b₀ B/Δt + λA) T = f
//
// All of that is linear in f, so each block keeps its own part until a solve assembles it.
#include <fmt/core.h>

#include <numeric>

#include "mesh/gll.hpp"
#include "miniapp/transport/helmholtz.hpp"
#include "miniapp/transport/time_weights.hpp"
#include "starsem/error.hpp"
#include "starsem/operations/makeext.hpp"
#include "starsem/operations/transport.hpp"

namespace starsem::transport {
namespace {

using namespace workloads;

template <class Real>
class Stepper : public Solver {
 public:
  Stepper(const runtime::Engine& engine, const Problem& problem)
      : engine_(engine), problem_(problem), space_(engine, problem), time_(problem.start) {
    elements = mesh::GridRange{{}, problem.box.elements}.size();
    unknowns = problem.is_flow ? 4 : 1;
    for (int a = 0; a < 3; ++a) {
      unknowns *= static_cast<double>(problem.degree * problem.box.elements[a] +
                                      (problem.box.periodic[a] ? 0 : 1));
    }
    cost = space_.cost;
    blocks = space_.dealing.blocks;
    allocate();
    load_level(problem.start);
    choose_step();
    axis = {problem.start, steps_[0], steps_left_};
    for (int back = 2; back >= 0 && !problem.ramps; --back) {
      load_level(problem.start - back * steps_[0]);
      if (back > 0) submit_explicit_terms({1, 0, 0});
    }
    if (!problem.ramps) steps_.fill(steps_[0]);
  }

  void submit_step() override {
    const std::int64_t known = problem_.ramps ? steps_done + 1 : 3;
    const auto order = static_cast<int>(std::min<std::int64_t>(known, problem_.order));
    const std::array<double, 3> e = extrapolation_weights(order, steps_);
    const std::array<double, 4> b = difference_weights(order, steps_);
    const double inertia = problem_.density / steps_[0];
    largest_courant_ = std::max(largest_courant_, rate_ * steps_[0]);

    submit_explicit_terms(order == 2 && known > 2 ? modified_weights(steps_) : e);
    submit_old_levels({-inertia * b[1], -inertia * b[2], -inertia * b[3]});
    if (problem_.is_flow) solve_pressure();
    time_ += steps_[0];
    load_given_values();
    for (int c = 0; c < problem_.components(); ++c) {
      submit_system(c, e);
      helmholtz_.solve(level(2)[c], inertia * b[0], problem_.diffusion, efforts_[c]);
    }
    newest_ = (newest_ + 2) % 3;

    ++steps_done;
    axis = {problem_.start, (time_ - problem_.start) / static_cast<double>(steps_done), steps_done};
    if (--steps_left_ == 0) return;
    load_conditions();
    choose_step();
  }

  std::int64_t steps_left() const override { return steps_left_; }

  /// The solves have checked the fields.
  std::future<bool> submit_check() override {
    return std::async(std::launch::deferred, [] { return true; });
  }

  std::vector<double> state() const override {
    std::vector<double> all;
    for (const Field& field : levels_[newest_]) {
      for (const Array<Real>& array : field)
        std::ranges::copy(array.download(), std::back_inserter(all));
    }
    return all;
  }

  void tabulate(const TableSink& sink) override {
    const std::vector<Piece>& pieces = space_.pieces;
    tabulate_mesh(problem_, pieces, sink);
    sink(tabulate_field(
        problem_, pieces, efforts_[0].unknown, problem_.components(),
        [&](std::size_t b, int c) { return converted<double>(level(0)[c][b].download()); }));
    if (!problem_.is_flow) return;
    std::vector<double> integrals(blocks);
    for (std::size_t b = 0; b < pieces.size(); ++b) {
      const std::vector<Real> p = pressure_[b].download();
      integrals[pieces[b].id] =
          std::inner_product(p.begin(), p.end(), pieces[b].own_mass.begin(), 0.0);
    }
    integrals = engine_.world().sum(integrals);
    const Point& size = problem_.box.size;
    const double mean =
        std::accumulate(integrals.begin(), integrals.end(), 0.0) / (size.x * size.y * size.z);
    sink(tabulate_field(problem_, pieces, "pressure", 1, [&](std::size_t b, int /*c*/) {
      std::vector<double> p = converted<double>(pressure_[b].download());
      for (double& value : p) value -= mean;
      return p;
    }));
  }

  Figures figures() override {
    double iterations = 0;
    for (const Effort& effort : efforts_) iterations += effort.iterations;
    Figures all{{"time", time_},
                {"largest_courant_number", largest_courant_},
                {"iterations_per_solve", iterations / efforts_[0].solves / problem_.components()}};
    if (problem_.is_flow)
      all.emplace_back("iterations_per_pressure_solve",
                       of_pressure_.iterations / of_pressure_.solves);
    if (!problem_.is_exact) return all;
    double error = 0;
    engine_.world().together([&] {
      for (int c = 0; c < problem_.components(); ++c) {
        for (std::size_t b = 0; b < space_.pieces.size(); ++b) {
          const std::vector<double> exact = space_.pieces[b].sample(problem_.initial[c], time_);
          const std::vector<Real> got = level(0)[c][b].download();
          for (std::size_t i = 0; i < got.size(); ++i)
            error = std::max(error, std::abs(got[i] - exact[i]));
        }
      }
    });
    all.emplace_back("largest_error", engine_.world().max(error));
    return all;
  }

 private:
  using Field = typename Space<Real>::Field;
  using Fields = std::vector<Field>;  ///< by component

  /// Level 0 is the latest.
  Fields& level(int back) { return levels_[(newest_ + back) % 3]; }

  void allocate() {
    for (int c = 0; c < problem_.components(); ++c) {
      for (Fields& fields : levels_) fields.push_back(space_.zeros());
      sources_.push_back(problem_.source[c].at ? space_.zeros() : Field(space_.pieces.size()));
    }
    for (int a = 0; a < 3 && !problem_.is_flow; ++a) velocity_.push_back(space_.zeros());
    for (Field& history : histories_) history = space_.zeros(problem_.components());
    for (const Piece& piece : space_.pieces)
      rates_.emplace_back(codelets::transport::chunks_of(piece.node_count));
    force_ = space_.zeros(stride_);
    (problem_.is_flow ? pressure_ : given_) = space_.zeros();
    for_advection_ = space_.prepare(advection_, [](const Elements<Real>& own) {
      return Advection<Real>{own, {}, {}, {}, {}, 1};
    });
    if (!problem_.is_flow) return;
    for_divergence_ = space_.prepare(
        divergence_, [](const Elements<Real>& own) { return Divergence<Real>{own, {}, {}}; });
    for (std::size_t b = 0; b < force_.size(); ++b) {
      std::vector<Real> impulses;
      for (const Real mass : space_.mass[b].download())
        impulses.insert(impulses.end(), {0, 0, 0, 1 / mass});
      force_[b].upload(impulses);
    }
  }

  void load(Field& field, const Formula& formula) {
    space_.upload(field, [&](const Piece& piece) { return piece.sample(formula, time_); });
  }

  /// Makes the initial field at some time the latest level.
  void load_level(double time) {
    time_ = time;
    newest_ = (newest_ + 2) % 3;
    for (int c = 0; c < problem_.components(); ++c) load(level(0)[c], problem_.initial[c]);
    load_conditions();
  }

  /// The source and the velocity at the present time.
  void load_conditions() {
    const auto is_due = [&](const Formula& f) { return f.at && (steps_done == 0 || !f.is_steady); };
    for (int c = 0; c < problem_.components(); ++c) {
      if (is_due(problem_.source[c])) load(sources_[c], problem_.source[c]);
    }
    for (std::size_t a = 0; a < velocity_.size(); ++a) {
      if (is_due(problem_.velocity[a])) load(velocity_[a], problem_.velocity[a]);
    }
  }

  void load_given_values() {
    const auto is_due = [&](const Formula& f) { return f.at && (steps_done == 0 || !f.is_steady); };
    if (std::ranges::none_of(problem_.dirichlet, is_due)) return;
    space_.upload(given_, [&](const Piece& piece) { return piece.given_values(problem_, time_); });
  }

  static Vec3<View<const Real>> read_vector(Task& task, const Fields& fields, std::size_t b) {
    return {task.read(fields[0][b]), task.read(fields[1][b]), task.read(fields[2][b])};
  }

  /// The largest Σ |c_i|/Δx_i, with the least distances between points.
  double courant_rate() {
    const Basis<double> basis = mesh::gll_basis(problem_.degree);
    Point inverse{};
    for (int a = 0; a < 3; ++a) {
      inverse[a] = 2 * static_cast<double>(problem_.box.elements[a]) / problem_.box.size[a] /
                   (basis.point[1] - basis.point[0]);
    }
    const Fields& velocity = problem_.is_flow ? level(0) : velocity_;
    space_.submit("transport_courant", [this, inverse, &velocity](Task& task, std::size_t b) {
      task.run(courant_, {read_vector(task, velocity, b), inverse, task.write(rates_[b])});
    });
    double rate = 0;
    for (const auto& array : rates_) {
      for (const auto& largest : array.download()) rate = std::max(rate, largest.value);
    }
    return engine_.world().max(rate);
  }

  void choose_step() {
    constexpr double most_growth = 1.2;
    if (steps_done == 0 || problem_.is_flow ||
        !std::ranges::all_of(problem_.velocity, &Formula::is_steady))
      rate_ = courant_rate();
    double dt = problem_.dt.at ? problem_.dt({}, time_) : HUGE_VAL;
    if (problem_.courant) {
      dt = std::min({dt, *problem_.courant / rate_, steps_done > 0 ? most_growth * steps_[0] : dt});
    }
    if (std::isinf(dt))
      throw InputError(problem_.origin + ": nothing moves at the start, so give time.dt");
    if (!(dt > 0)) {
      throw InputError(fmt::format("{}: the step at t = {} is {}; it must be above 0",
                                   problem_.dt.at ? problem_.dt.place : problem_.origin, time_,
                                   dt));
    }
    if (problem_.steps > 0) {
      steps_left_ = problem_.steps - steps_done;
    } else {
      const double rest = problem_.start + problem_.duration - time_;
      steps_left_ = steps_within(problem_, rest, dt);
      dt = rest / static_cast<double>(steps_left_);
    }
    steps_ = {dt, steps_[0], steps_[1]};
  }

  View<Real> force(Task& task, std::size_t b, int c) {
    return task.modify(force_[b]).last(force_[b].size() - c);
  }

  void submit_explicit_terms(const std::array<double, 3>& e) {
    const Fields& latest = level(0);
    space_.submit("transport_advection", [this, &latest](Task& task, std::size_t b) {
      const auto velocity = read_vector(task, problem_.is_flow ? latest : velocity_, b);
      for (int c = 0; c < problem_.components(); ++c) {
        space_.combine(task, b,
                       {.out = force(task, b, c),
                        .stride = stride_,
                        .weight = task.read(space_.own_mass[b]),
                        .terms = {{1, task.read(sources_[c][b])}}});
        task.run(advection_,
                 {space_.elements(task, b),
                  task.read(latest[c][b]),
                  velocity,
                  {},
                  force(task, b, c),
                  stride_},
                 for_advection_[b]);
      }
    });
    const Extrapolation<Real> weights{static_cast<Real>(e[0]), static_cast<Real>(e[1]),
                                      static_cast<Real>(e[2]), static_cast<Real>(problem_.density)};
    const auto makeext = [this, weights, n = extrapolations_++](Task& task, std::size_t b) {
      const View<Real> value = force(task, b, 0);
      const View<const Real> previous = task.read(histories_[(n + 1) % 2][b]);
      const View<Real> oldest = task.modify(histories_[n % 2][b]);
      if (!problem_.is_flow) return task.run(makeext_scalar_, {weights, value, previous, oldest});
      task.run(makeext_vector_,
               {weights, value.template as<Impulse<Real>>(),
                previous.template as<const Vec3<Real>>(), oldest.template as<Vec3<Real>>()});
    };
    space_.submit(problem_.is_flow ? "makeext_vector" : "makeext_scalar", makeext);
  }

  /// Completes an operation with Σ weights_j T_j, for one component.
  void combine_levels(Task& task, std::size_t b, int c, int newest,
                      const std::array<double, 3>& weights,
                      typename Space<Real>::Combine operation) {
    for (int j = 0; j < 3; ++j)
      operation.terms[j] = {static_cast<Real>(weights[j]),
                            task.read(levels_[(newest + j) % 3][c][b])};
    space_.combine(task, b, operation);
  }

  void submit_old_levels(const std::array<double, 3>& weights) {
    space_.submit("transport_combine",
                  [this, weights, newest = newest_](Task& task, std::size_t b) {
                    for (int c = 0; c < problem_.components(); ++c) {
                      combine_levels(task, b, c, newest, weights,
                                     {.out = force(task, b, c),
                                      .stride = stride_,
                                      .keep = 1,
                                      .weight = task.read(space_.own_mass[b])});
                    }
                  });
  }

  void solve_pressure() {
    space_.submit_assembly(force_, stride_);
    space_.submit("flow_divergence", [this](Task& task, std::size_t b) {
      const View<Real> sums = task.write(helmholtz_.right_side()[b]);
      space_.combine(task, b, {.out = sums});
      task.run(
          divergence_,
          {space_.elements(task, b), task.read(force_[b]).template as<const Impulse<Real>>(), sums},
          for_divergence_[b]);
    });
    helmholtz_.solve(pressure_, 0, 1, of_pressure_);
  }

  /// The right side, and in place of the oldest level an extrapolated guess. That is assembled from
  /// the blocks' shares, or else extrapolation would drive the copies of a node apart.
  void submit_system(int c, const std::array<double, 3>& e) {
    Field& guess = level(2)[c];
    space_.submit(
        "transport_combine", [=, this, &guess, newest = newest_](Task& task, std::size_t b) {
          combine_levels(task, b, c, newest, e,
                         {.out = task.modify(guess[b]), .weight = task.read(space_.share[b])});
          space_.publish(task, b, guess);
        });
    space_.exchange();
    const auto complete = [this, c, &guess](Task& task, std::size_t b) {
      space_.assemble(task, b, guess);
      const View<Real> side = task.write(helmholtz_.right_side()[b]);
      const codelets::transport::Scaled<Real> f{1, force(task, b, c), stride_};
      if (!problem_.is_flow) {
        space_.combine(
            task, b,
            {.out = task.modify(guess[b]), .keep = 1, .terms = {{1, task.read(given_[b])}}});
        return space_.combine(task, b, {.out = side, .terms = {f}});
      }
      Vec3<Real> direction{};
      direction[c] = 1;
      space_.combine(task, b, {.out = side, .weight = task.read(space_.share[b]), .terms = {f}});
      task.run(advection_,
               {space_.elements(task, b), task.read(pressure_[b]), {}, direction, side, 1},
               for_advection_[b]);
    };
    space_.submit(problem_.is_flow ? "transport_advection" : "transport_combine", complete);
  }

  const runtime::Engine& engine_;
  const Problem& problem_;
  Space<Real> space_;
  Helmholtz<Real> helmholtz_{space_};
  Codelet<Advection<Real>> advection_ = codelet_for<Advection<Real>>(engine_, problem_.degree);
  Codelet<Divergence<Real>> divergence_ = codelet_for<Divergence<Real>>(engine_, problem_.degree);
  Codelet<MakeextScalar<Real>> makeext_scalar_ = codelet_for<MakeextScalar<Real>>(engine_);
  Codelet<MakeextVector<Real>> makeext_vector_ = codelet_for<MakeextVector<Real>>(engine_);
  Codelet<codelets::transport::CourantRate<Real>> courant_ =
      codelet_for<codelets::transport::CourantRate<Real>>(engine_);
  std::vector<runtime::Preparation> for_advection_, for_divergence_;

  std::array<Fields, 3> levels_;
  int newest_ = 0;
  Fields sources_, velocity_;
  int stride_ = problem_.is_flow ? 4 : 1;
  Field force_;  ///< f, which in a flow is an Impulse
  std::array<Field, 2> histories_;
  std::int64_t extrapolations_ = 0;
  Field pressure_, given_;
  std::vector<Array<codelets::transport::Largest>> rates_;

  double time_;
  std::array<double, 3> steps_{};  ///< the next, and the two before it
  std::int64_t steps_left_ = 0;
  double rate_ = 0, largest_courant_ = 0;
  std::array<Effort, 3> efforts_{
      {{problem_.is_flow ? "velocity" : "scalar"}, {"velocity"}, {"velocity"}}};
  Effort of_pressure_{"pressure"};
  runtime::WaitForTasks wait_;
};

}  // namespace

std::unique_ptr<workloads::Solver> Problem::set_up(const runtime::Engine& engine,
                                                   Precision precision) const {
  return workloads::solver_in<Stepper>(precision, engine, *this);
}

}  // namespace starsem::transport
