#pragma once

#include "codelets/waves/points/receivers.hpp"
#include "miniapp/waves/stepping/wavefield.hpp"
#include "miniapp/waves/survey/hydrophone.hpp"

namespace starsem::waves {

/// One sample per step, along the receiver's axes.
using Seismogram = std::vector<codelets::Sample<double>>;

/// The seismogram of one of the shot's receivers, on all ranks, from those of each rank.
Seismogram share_seismogram(const Survey& survey, const std::vector<Seismogram>& own,
                            std::size_t receiver, std::int64_t steps);

/// The first `samples` of this rank's seismograms, as a table of that name.
void exchange_seismograms(runtime::Archive& archive, const std::string& name, const Survey& survey,
                          std::vector<Seismogram>& own, std::int64_t samples);

/// The term that samples this rank's receivers at steps 0, 1, …, and brings the samples home in
/// batches.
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
  static constexpr std::int64_t batch_steps = 256;

  struct Shipment {
    std::int64_t first, end;  ///< steps
    std::future<std::vector<codelets::Sample<Real>>> batch;
  };
  /// The receivers in one matter of one block. One on an interface is in both, which add up.
  struct Spread {
    std::vector<std::size_t> receivers;
    std::vector<codelets::Tap<Real>> taps;
    typename Wavefield<Real>::Action record;
    Field<codelets::Sample<Real>>* batch;  ///< step by step
    std::deque<Shipment> arriving;
  };

  void add_taps(std::size_t receiver);
  void ship();
  void unpack_oldest_batch(Spread& spread);

  const Survey& survey_;
  const Domain& domain_ = survey_.domain;
  double dt_, scale_;
  std::int64_t submitted_ = 0;
  std::int64_t shipped_ = 0;
  FieldSet fields_{domain_.engine};
  std::map<std::pair<std::size_t, Matter>, Spread> spreads_;  ///< by block and matter
  std::vector<std::optional<Hydrophone>> hydrophones_ = find_hydrophones(survey_);
  std::vector<Seismogram> seismograms_{survey_.receivers.size()};
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::waves
