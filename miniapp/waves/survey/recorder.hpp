#pragma once

#include "codelets/waves/points/receivers.hpp"
#include "miniapp/waves/stepping/wavefield.hpp"
#include "miniapp/waves/survey/hydrophone.hpp"
#include "miniapp/waves/survey/seismogram.hpp"

namespace starsem::waves {

/// The term that samples this rank's receivers at steps 0, 1, …. The samples collect on the workers
/// in two batches, and one comes home while the steps fill the other.
template <class Real>
class Recorder {
 public:
  /// The field is `scale` times too large.
  Recorder(Wavefield<Real>& field, const Experiment<Real>& experiment, double scale);

  /// Comes before the first step that it records, once the field has been started or restored.
  void begin();
  /// Follows the submission of each step that it records.
  void step_submitted();
  std::int64_t samples() const { return submitted_; }
  /// Waits for the steps submitted. The seismograms are in the order of Survey::receivers.
  std::vector<Seismogram>& seismograms();
  void exchange_with(runtime::Archive& archive);

 private:
  struct Shipment {
    std::int64_t first, end;  ///< steps
    std::future<std::vector<Real>> batch;
  };
  /// The receivers in one matter of one block. One on an interface is in both, which add up.
  struct Spread {
    std::vector<std::size_t> receivers;
    std::vector<LocalId> first_taps{0};
    std::vector<codelets::Tap<Real>> taps;
    std::vector<Vec3<Real>> gradients;
    typename Wavefield<Real>::Action record;
    std::array<Field<Real>*, 2> batches;  ///< step by step
    std::deque<Shipment> arriving;
  };

  void add_taps(std::size_t receiver);
  template <class Own>
  void add_term(Wavefield<Real>& field, const Own& own, Spread& spread);
  void ship();
  void unpack_oldest_batch(Spread& spread, Matter matter);

  const Survey& survey_;
  const Domain& domain_ = survey_.domain;
  double dt_, scale_;
  PerMatter<Channels> sampled_;
  std::int64_t batch_steps_;
  std::int64_t submitted_ = 0;
  std::int64_t shipped_ = 0;
  FieldSet fields_{domain_.engine};
  std::map<std::pair<std::size_t, Matter>, Spread> spreads_;  ///< by block and matter
  std::vector<std::optional<Hydrophone>> hydrophones_ = find_hydrophones(survey_);
  std::vector<Seismogram> seismograms_;
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::waves
