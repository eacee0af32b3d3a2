// Many shots on one set-up.
#pragma once

#include "miniapp/runtime/fields/strands.hpp"
#include "miniapp/waves/adjoint/adjoint.hpp"
#include "miniapp/waves/run/objective.hpp"

namespace starsem::waves {

/// All ranks make the same calls of these functions, in the order of the shots.
struct ShotList {
  std::size_t count;
  std::function<Shot(std::size_t)> shot;
  /// Gets a shot's seismograms when it has ended, if they are wanted.
  std::function<void(std::size_t, const Survey&, std::vector<Seismogram>&)> take{};
  Channels recorded = codelets::channels::all;  ///< beside those that the objectives need
  /// If kernels are wanted.
  std::function<Objective(std::size_t, const Survey&)> objective{};
  AdjointOptions options{};  ///< its memory is for all the shots that run at once
  /// How many run side by side. By default, enough to fill a GPU, and one on CPUs.
  std::optional<int> at_once{};
};

struct ShotSums {
  std::vector<double> misfits;  ///< of each shot
  /// Their total, and the sum of the kernels. It has no seismograms.
  std::optional<AdjointResult> whole;
};

/// Takes the shots in *volleys*, whose steps it interleaves. The sums do not depend on those. The
/// steps of all shots count as done. A checkpoint has the sums of the shots that have ended, and
/// the state of one that runs alone; a volley of several starts again.
template <class Real>
class ShotRun : public workloads::Stepper {
 public:
  ShotRun(const Body<Real>& body, const TimeAxis& axis, ShotList list);

  void begin() override;
  void submit_step() override;
  std::int64_t steps_left() const override;
  std::future<bool> submit_check() override;
  void prepare_exchange() override;
  void exchange_with(runtime::Archive& archive) override;
  /// Also between volleys, as often as that takes little time.
  bool is_due(std::int64_t every) const override;
  std::string progress() const override;

  std::size_t at_once() const { return at_once_; }
  /// So many shots have ended, and have been taken.
  std::size_t finished() const { return finished_; }
  /// After the last step. All ranks call it.
  ShotSums finish();

 private:
  struct Member {
    Member(const Domain& domain, Shot shot) : survey(domain, std::move(shot)) {}

    Survey survey;
    std::unique_ptr<WaveStepper> run;
  };

  std::size_t choose_at_once() const;
  void enter_volley(std::size_t size);
  void begin_volley();
  void end_volley();
  std::future<bool> check_members(std::size_t first, std::size_t end);
  bool has_state() const { return pass % 2 == 1; }

  const Body<Real>& body_;
  const runtime::Engine& engine_ = body_.domain.engine;
  TimeAxis axis_;
  ShotList list_;
  std::size_t at_once_ = choose_at_once();
  runtime::Strands strands_;
  std::deque<Member> volley_;
  ShotSums sums_;

  std::size_t finished_ = 0, checks_ = 0;
  bool has_begun_ = false;   ///< any volley
  std::int64_t rounds_ = 0;  ///< that this volley has submitted
  std::int64_t rounds_each_ = 0;
  std::optional<double> budget_;
  /// When the last checkpoint between volleys began, and how long it took.
  runtime::Clock::time_point saved_at_ = runtime::Clock::now();
  runtime::Clock::duration saving_{};
  bool wants_saving_ = false;
};

template <class Real>
ShotSums run_shots(const Body<Real>& body, const TimeAxis& axis, ShotList list) {
  ShotRun<Real> run(body, axis, std::move(list));
  run_to_end(body.domain.engine, run);
  return run.finish();
}

}  // namespace starsem::waves
