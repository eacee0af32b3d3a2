#include "miniapp/waves/adjoint/adjoint.hpp"

#include <fmt/format.h>

#include "miniapp/runtime/machine/free_memory.hpp"
#include "starsem/error.hpp"

namespace starsem::waves {
namespace {

using Action = ReplayAction::Kind;

/// In place of a checkpoint's slot: the state at step 0.
constexpr std::int64_t at_start = -1;

ReplayPlan plan_within(double budget, std::int64_t snapshots, const ReplayCosts& costs) {
  if (const auto plan = plan_replay(snapshots, static_cast<std::int64_t>(budget), costs))
    return *plan;
  throw InputError(fmt::format(
      "--memory: replaying {} steps needs at least {} per rank, but has {}; raise --memory, or "
      "use more nodes",
      snapshots, runtime::bytes_text(static_cast<double>(fewest_bytes(snapshots, costs))),
      runtime::bytes_text(budget)));
}

}  // namespace

double replay_budget(const runtime::Engine& engine, std::optional<std::size_t> memory) {
  const double free = runtime::free_memory(engine);
  return memory ? std::min(static_cast<double>(*memory), 0.95 * free) : 0.8 * free;
}

template <class Real>
WavefieldOptions field_options(const Experiment<Real>& experiment, const AdjointOptions& options,
                               int sense, Saved least) {
  const Domain& domain = experiment.body.domain;
  const bool takes_batches = options.stride == 1 && domain.has(Matter::solid) &&
                             domain.region.rotation == 0 &&
                             !domain.engine.selection.singles_out(KernelInertia<Real>::name);
  return {.dt = experiment.axis.dt,
          .tracks_all = options.stride == 1 && !takes_batches,
          .initial = options.initial,
          .sense = sense,
          .saves_strain = least == Saved::displacement,
          .saved = takes_batches ? least : Saved::motion};
}

template <class Real>
Adjoint<Real>::Adjoint(const Experiment<Real>& experiment, Misfit misfit, AdjointOptions options,
                       const Drive<Real>& forward, const Drive<Real>& adjoint)
    : WaveStepper(experiment.body.domain),
      experiment_(experiment),
      misfit_(std::move(misfit)),
      options_(std::move(options)),
      forward_scale_(forward.scale),
      forward_(experiment.body,
               field_options(experiment, options_, forward.sense, Saved::displacement)),
      adjoint_(experiment.body,
               field_options(experiment, options_, -forward.sense, Saved::velocity)),
      recorder_(forward_, experiment, forward.scale),
      sums_(forward_, adjoint_, options_.wants_anisotropy) {
  forward.add_terms(forward_);
  if (adjoint.add_terms) adjoint.add_terms(adjoint_);
  forward_.start();
  adjoint_.start();
  sums_.start();
}

/// A resumed run has the forward field at one step, and none of the replay's checkpoints. It meets
/// the steps after that one first, so that a chain of short jobs always gets on.
template <class Real>
void Adjoint<Real>::begin() {
  recorder_.samples() == experiment_.axis.steps ? measure() : recorder_.begin();
  runtime::Graph::wait();
  const runtime::Engine& engine = domain_.engine;
  const auto bytes_of = [&](const Wavefield<Real>& field, Role role) {
    return std::llround(engine.world().max(static_cast<double>(field.fields.bytes(role))));
  };
  const ReplayCosts costs{bytes_of(forward_, Role::result), bytes_of(forward_, Role::state)};
  const std::int64_t stride = options_.stride;
  const double room = budget ? *budget : replay_budget(engine, options_.memory);
  replay_.plan =
      options_.plan ? *options_.plan : plan_within(room, 1 + (unmet() - 1) / stride, costs);
  replay_.bytes = replay_.plan.bytes(costs);

  // What the plan leaves of the budget makes the batches longer.
  const std::int64_t longest = std::min<std::int64_t>(
      sums_.takes_batches() ? KernelSums<Real>::largest_batch : 1, replay_.plan.segment_steps);
  const std::int64_t each = bytes_of(adjoint_, Role::result);
  adjoint_snapshots_.emplace_back(adjoint_.fields.twin(Role::result)).allocate();
  while (std::ssize(adjoint_snapshots_) < longest &&
         static_cast<double>(replay_.bytes + each) <= room) {
    adjoint_snapshots_.emplace_back(adjoint_.fields.twin(Role::result)).allocate();
    replay_.bytes += each;
  }
  while (std::ssize(snapshots_) < replay_.plan.segment_steps)
    snapshots_.emplace_back(forward_.fields.twin(Role::result)).allocate();
  while (std::ssize(checkpoints_) < replay_.plan.checkpoints)
    checkpoints_.emplace_back(forward_.fields.twin(Role::state)).allocate();

  const std::int64_t middle = std::min((forward_done_ + stride - 1) / stride * stride, unmet());
  actions_.push_back({Action::advance, 0, forward_done_, middle});
  plan_steps(middle, unmet());
  if (middle > 0) actions_.push_back({Action::restore, at_start, 0, 0});
  plan_steps(0, middle);
  for (const ReplayAction& action : actions_) replay_.forward_steps += action.last - action.first;
  steps_left_ = replay_.forward_steps + unmet();
}

/// A step of the plan is `stride` steps, of which the first has a snapshot.
template <class Real>
void Adjoint<Real>::plan_steps(std::int64_t first, std::int64_t last) {
  if (first == last) return;
  ReplayPlan plan = replay_.plan;
  plan.steps = 1 + (last - first - 1) / options_.stride;
  for (ReplayAction action : replay_actions(plan)) {
    action.first = first + action.first * options_.stride;
    action.last = std::min(first + action.last * options_.stride, last);
    actions_.push_back(action);
  }
}

/// Goes through the actions up to the next that has a step to take.
template <class Real>
void Adjoint<Real>::take_stored_steps() {
  for (;; actions_.pop_front()) {
    const auto [kind, slot, first, last] = actions_.front();
    if (kind == Action::save) {
      checkpoints_[slot].submit_copy_from(&forward_.fields);
    } else if (kind == Action::restore) {
      slot == at_start ? forward_.start() : forward_.fields.submit_copy_from(&checkpoints_[slot]);
      forward_done_ = actions_[1].first;
    } else if (kind == Action::advance ? forward_done_ < last : unmet() > first) {
      return;
    }
  }
}

template <class Real>
void Adjoint<Real>::submit_step() {
  take_stored_steps();
  const ReplayAction& action = actions_.front();
  const auto snapshot_at = [&](std::int64_t n) {
    const bool has_one = action.kind == Action::reverse && n % options_.stride == 0;
    return has_one ? &snapshots_[(n - action.first) / options_.stride] : nullptr;
  };
  --steps_left_;
  if (forward_done_ < action.last) {
    // The first sweep goes through all the steps in order, and records them.
    const bool is_new = forward_done_ == recorder_.samples();
    forward_.submit_step({forward_done_, snapshot_at(forward_done_), is_new});
    if (is_new) recorder_.step_submitted();
    ++forward_done_;
    count_ = is_new ? forward_done_ : 0;
    // A checkpoint between the last snapshot and its use would keep nothing of the way there.
    if (action.kind != Action::reverse || forward_done_ < action.last) return;
    --steps_left_;
  }
  if (!misfit_value_) measure();
  // Adjoint step N − n meets forward step n, where N is the last.
  submit_adjoint_step(snapshot_at(unmet() - 1));
  count_ = ++steps_done;
  // The next segment overwrites the snapshots, and moves the forward field.
  const bool ends_segment = unmet() == action.first;
  if (ends_segment || batch_.size() == adjoint_snapshots_.size()) submit_batch();
  if (ends_segment) before_batch_ = nullptr;
}

template <class Real>
void Adjoint<Real>::submit_adjoint_step(const FieldSet* forward) {
  if (forward == nullptr) return adjoint_.submit_step({steps_done});
  const Meeting meeting{*forward, adjoint_snapshots_[batch_.size()]};
  const Step step{steps_done, &meeting.adjoint};
  if (domain_.has(Matter::fluid)) {
    adjoint_.submit_forces(step);
    adjoint_.submit_update(Matter::fluid, step);
    sums_.submit_step(meeting, Moment::before_update);
    adjoint_.submit_update(Matter::solid, step);
  } else {
    sums_.submit_step(meeting, Moment::before_update);
    adjoint_.submit_step(step);
  }
  sums_.submit_step(meeting, Moment::after_update);
  if (sums_.takes_batches()) batch_.push_back(meeting);
}

template <class Real>
void Adjoint<Real>::submit_batch() {
  if (batch_.empty()) return;
  sums_.submit_batch(batch_, before_batch_);
  before_batch_ = &batch_.back().forward;
  batch_.clear();
}

template <class Real>
void Adjoint<Real>::measure() {
  const Measurement measurement = misfit_(recorder_.seismograms(), experiment_.axis);
  misfit_value_ = total_misfit(experiment_.survey, measurement);
  std::vector<NodalSource> sources =
      reversed_sources(experiment_.survey, measurement.adjoint_sources, experiment_.axis.dt);
  adjoint_scale_ = normalise(experiment_.body, sources, experiment_.axis.dt);
  add_sources(adjoint_, sources);
}

template <class Real>
std::future<bool> Adjoint<Real>::submit_check() {
  return std::async(std::launch::deferred, [forward = forward_.submit_health_check(),
                                            adjoint = adjoint_.submit_health_check()]() mutable {
    return forward.get() && adjoint.get();
  });
}

/// The forward field is kept only if it is before a step that has yet to be met.
template <class Real>
void Adjoint<Real>::exchange_with(runtime::Archive& archive) {
  recorder_.exchange_with(archive);
  if (steps_done > 0) {
    submit_batch();
    adjoint_.exchange_with(archive, steps_done);
    sums_.exchange_with(archive, steps_done);
  }
  std::int64_t kept = forward_done_ < unmet() ? forward_done_ : 0;
  archive.exchange("forward_steps_done", kept);
  if (kept == 0) return;
  forward_done_ = kept;
  forward_.exchange_with(archive, kept, "forward_");
}

template <class Real>
std::string Adjoint<Real>::progress() const {
  return steps_done > 0 ? Stepper::progress()
                        : fmt::format("{} steps of the forward field", recorder_.samples());
}

template <class Real>
AdjointResult Adjoint<Real>::result(double scale) {
  scale *= adjoint_scale_;
  checkpoints_.clear();
  snapshots_.clear();
  adjoint_snapshots_.clear();
  return {std::move(recorder_.seismograms()), misfit_value_.value_or(0),
          sums_.download(options_.stride, forward_scale_, scale), replay_, scale};
}

template WavefieldOptions field_options(const Experiment<float>&, const AdjointOptions&, int,
                                        Saved);
template WavefieldOptions field_options(const Experiment<double>&, const AdjointOptions&, int,
                                        Saved);
template class Adjoint<float>;
template class Adjoint<double>;

}  // namespace starsem::waves
