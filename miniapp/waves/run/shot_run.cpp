#include "miniapp/waves/run/shot_run.hpp"

#include <fmt/format.h>

#include <bit>
#include <numeric>

#include "miniapp/runtime/machine/free_memory.hpp"
#include "miniapp/waves/run/memory.hpp"
#include "starsem/error.hpp"

namespace starsem::waves {
namespace {

using runtime::Clock;
using Strand = runtime::Strands::Scope;

/// So many points keep a GPU busy: those of 32 meshes of 16³ elements.
constexpr double filling_points = 32 * 4096 * 125;
constexpr double most_at_once = 32;
/// An adjoint run's memory is better spent on its replay.
constexpr double most_adjoint_at_once = 8;

}  // namespace

template <class Real>
ShotRun<Real>::ShotRun(const Body<Real>& body, const TimeAxis& axis, ShotList list)
    : body_(body), axis_(axis), list_(std::move(list)) {
  blocks = body.domain.dealing.blocks;
  cost =
      static_cast<double>(body.domain.region.mesh->element_count()) * static_cast<double>(at_once_);
}

template <class Real>
std::size_t ShotRun<Real>::choose_at_once() const {
  if (list_.count == 1 || (!list_.at_once && !engine_.uses(Device::gpu))) return 1;
  const Domain& domain = body_.domain;
  const Problem problem{domain.region, list_.shot(0)};
  const auto [host, gpu] = MemoryEstimate{engine_, problem, precision_of<Real>,
                                          list_.objective ? RunKind::adjoint : RunKind::forward}
                               .total(axis_.steps);
  const auto count = static_cast<double>(list_.count);
  if (list_.at_once) {
    const double wanted = std::min<double>(*list_.at_once, count);
    runtime::require_free(engine_, fmt::format("{} shots at once", wanted),
                          {(wanted - 1) * host, (wanted - 1) * gpu});
    return static_cast<std::size_t>(wanted);
  }
  const double points = static_cast<double>(domain.region.mesh->element_count()) *
                        domain.basis.points_per_element() / engine_.ranks();
  const auto fitting = [&](Device device, double bytes) {
    return static_cast<double>(engine_.runtime.free_memory(device)) / (2 * bytes);
  };
  double most =
      std::min({count, most_at_once, filling_points * static_cast<double>(engine_.homes()) / points,
                fitting(Device::cpu, host), fitting(Device::gpu, gpu)});
  if (list_.objective) {
    const double snapshots = 3 * sizeof(Real) * points * static_cast<double>(axis_.steps) /
                             static_cast<double>(list_.options.stride);
    most = std::min(
        {most, most_adjoint_at_once, replay_budget(engine_, list_.options.memory) / snapshots});
  }
  // Volleys of about one size leave no lone shot at the end.
  const double volleys = std::ceil(count / std::max(1.0, std::floor(engine_.world().min(most))));
  return static_cast<std::size_t>(std::ceil(count / volleys));
}

template <class Real>
void ShotRun<Real>::enter_volley(std::size_t size) {
  rounds_ = 0;
  for (std::size_t s = finished_; s < std::min(finished_ + size, list_.count); ++s) {
    Member& member = volley_.emplace_back(body_.domain, list_.shot(s));
    Experiment<Real> experiment{body_, member.survey, axis_, list_.recorded};
    if (!list_.objective) {
      member.run =
          std::make_unique<Forward<Real>>(experiment, drive_of(experiment), list_.options.initial);
      continue;
    }
    Objective objective = list_.objective(s, member.survey);
    experiment.recorded |= objective.channels;
    member.run = std::make_unique<Adjoint<Real>>(experiment, std::move(objective.misfit),
                                                 list_.options, drive_of(experiment));
  }
}

/// StarPU keeps what a volley frees for the next, so the free memory counts only before the first.
template <class Real>
void ShotRun<Real>::begin_volley() {
  if (list_.objective && !budget_) budget_ = replay_budget(engine_, list_.options.memory);
  for (Member& member : volley_) {
    if (auto* adjoint = dynamic_cast<Adjoint<Real>*>(member.run.get()))
      adjoint->budget = budget_.value_or(0) / static_cast<double>(volley_.size());
    member.run->begin();
  }
  rounds_each_ = std::max(volley_[0].run->steps_left(), axis_.steps);
}

template <class Real>
void ShotRun<Real>::begin() {
  has_begun_ = true;
  if (volley_.empty()) enter_volley(at_once_);
  begin_volley();
}

template <class Real>
void ShotRun<Real>::submit_step() {
  if (std::exchange(wants_saving_, false)) saving_ = Clock::now() - saved_at_;
  steps_done = static_cast<std::int64_t>(finished_) * axis_.steps;
  bool has_ended = true;
  for (int strand = 0; Member & member : volley_) {
    const Strand scope(strand++);
    if (member.run->steps_left() > 0) member.run->submit_step();
    steps_done += member.run->steps_done;
    has_ended &= member.run->steps_left() == 0;
  }
  ++rounds_;
  // The workers would otherwise wait for thousands of tasks to be recorded.
  if (rounds_ >= 4 && volley_.size() > 1 && std::has_single_bit<std::uint64_t>(rounds_))
    runtime::Graph::flush();
  if (!has_ended || finished_ + volley_.size() == list_.count) return;

  if (engine_.world().min(check_members(0, volley_.size()).get() ? 1 : 0) == 0) {
    throw NumericalError(fmt::format(
        "the field stopped being finite within the first {} shots; lower time.dt, and check the "
        "sizes of the sources and moduli, or use --precision fp64",
        finished_ + volley_.size()));
  }
  end_volley();
  enter_volley(at_once_);
  begin_volley();
  wants_saving_ = engine_.world().min(Clock::now() - saved_at_ > 20 * saving_ ? 1 : 0) > 0;
  if (wants_saving_) saved_at_ = Clock::now();
}

template <class Real>
void ShotRun<Real>::end_volley() {
  for (; !volley_.empty(); volley_.pop_front(), ++finished_) {
    Member& member = volley_.front();
    auto* adjoint = dynamic_cast<Adjoint<Real>*>(member.run.get());
    if (adjoint == nullptr) {
      if (list_.take) list_.take(finished_, member.survey, member.run->seismograms());
      continue;
    }
    AdjointResult own = adjoint->result();
    std::vector<Seismogram> seismograms = std::exchange(own.seismograms, {});
    if (list_.take) list_.take(finished_, member.survey, seismograms);
    sums_.misfits.push_back(own.misfit);
    if (!sums_.whole) {
      sums_.whole = std::move(own);
      continue;
    }
    sums_.whole->kernels.add(own.kernels, /*is_whole=*/true);
    own.replay.forward_steps += sums_.whole->replay.forward_steps;
    sums_.whole->replay = own.replay;
  }
}

template <class Real>
std::int64_t ShotRun<Real>::steps_left() const {
  std::int64_t own = 0;
  for (const Member& member : volley_) own = std::max(own, member.run->steps_left());
  const std::size_t later = list_.count - finished_ - volley_.size();
  return own + static_cast<std::int64_t>((later + at_once_ - 1) / at_once_) * rounds_each_;
}

template <class Real>
std::future<bool> ShotRun<Real>::check_members(std::size_t first, std::size_t end) {
  std::vector<std::future<bool>> checks;
  for (std::size_t m = first; m < end; ++m) {
    const Strand scope(static_cast<int>(m));
    checks.push_back(volley_[m].run->submit_check());
  }
  return std::async(std::launch::deferred, [checks = std::move(checks)]() mutable {
    return std::ranges::count_if(checks, [](std::future<bool>& own) { return !own.get(); }) == 0;
  });
}

/// A check holds up the other shots, so they take turns until the end.
template <class Real>
std::future<bool> ShotRun<Real>::submit_check() {
  const std::size_t next = checks_++ % volley_.size();
  return steps_left() > 0 ? check_members(next, next + 1) : check_members(0, volley_.size());
}

/// `pass` is twice the shots that have ended, and one more if the next one's state is kept.
template <class Real>
void ShotRun<Real>::prepare_exchange() {
  if (has_begun_) {
    pass = 2 * static_cast<std::int64_t>(finished_) + (volley_.size() == 1 && rounds_ > 0 ? 1 : 0);
    return;
  }
  finished_ = std::min(static_cast<std::size_t>(pass / 2), list_.count - 1);
  if (list_.objective && finished_ > 0) {
    // A run of no steps gives kernels of zero, which make room for the sums.
    const Survey survey(body_.domain, list_.shot(0));
    const Experiment<Real> experiment{body_, survey, axis_, 0};
    sums_.whole =
        Adjoint<Real>(experiment, linear_misfit({}), list_.options, drive_of(experiment)).result();
    sums_.misfits.resize(finished_);
  }
  if (has_state()) return enter_volley(1);
  steps_done = static_cast<std::int64_t>(finished_) * axis_.steps;
}

template <class Real>
void ShotRun<Real>::exchange_with(runtime::Archive& archive) {
  if (has_state()) {
    archive.exchange("shot_steps_done", volley_[0].run->steps_done);
    volley_[0].run->exchange_with(archive);
  }
  if (!sums_.whole) return;
  sums_.whole->kernels.exchange_with(archive, "shots_");
  runtime::Table misfits{"shots_misfits", finished_, 1};
  if (!archive.is_saving() || engine_.world().is_root()) misfits.pieces[0] = sums_.misfits;
  archive.exchange(misfits);
  if (!archive.is_saving()) sums_.misfits = misfits.pieces[0];
}

template <class Real>
bool ShotRun<Real>::is_due(std::int64_t every) const {
  return wants_saving_ || (volley_.size() == 1 && rounds_ > 0 && volley_[0].run->is_due(every));
}

template <class Real>
std::string ShotRun<Real>::progress() const {
  const std::string shots = fmt::format("{} of {} shots", finished_, list_.count);
  return has_state() ? fmt::format("{} and {}", shots, volley_[0].run->progress()) : shots;
}

template <class Real>
ShotSums ShotRun<Real>::finish() {
  end_volley();
  if (sums_.whole)
    sums_.whole->misfit = std::accumulate(sums_.misfits.begin(), sums_.misfits.end(), 0.0);
  return std::move(sums_);
}

template class ShotRun<float>;
template class ShotRun<double>;

}  // namespace starsem::waves
