#pragma once

#include <ranges>
#include <span>

#include "codelets/waves/points/sample.hpp"
#include "miniapp/waves/survey/survey.hpp"

namespace starsem::waves {

/// One sample per step, along the receiver's axes. It keeps only some channels; the others are 0.
class Seismogram {
 public:
  using Sample = codelets::Sample<double>;

  /// Has no samples yet, but room for `steps`.
  Seismogram(Channels channels, std::size_t steps)
      : channels_(channels), room_(steps), values_(steps * codelets::count_channels(channels)) {}

  std::size_t size() const { return size_; }
  bool has(Channels some) const { return (channels_ & some) == some; }
  /// Adds samples of 0, if it has fewer.
  void extend_to(std::size_t size);

  /// Of a channel that it has.
  std::span<const double> trace(int channel) const {
    return {values_.data() + first_of(channel), size_};
  }
  std::span<double> trace(int channel) { return {values_.data() + first_of(channel), size_}; }

  Sample operator[](std::size_t step) const;
  void set(std::size_t step, const Sample& sample);
  /// A range that refers to this.
  auto samples() const {
    return std::views::iota(std::size_t{0}, size_) |
           std::views::transform([this](std::size_t step) { return (*this)[step]; });
  }

 private:
  std::size_t first_of(int channel) const {
    return room_ * codelets::count_channels(channels_, channel);
  }

  Channels channels_;
  std::size_t room_, size_ = 0;
  mesh::RawVector<double> values_;  ///< channel after channel
};

/// The samples of one of the shot's receivers, on all ranks, from the seismograms of each rank.
std::vector<Seismogram::Sample> share_seismogram(const Survey& survey,
                                                 const std::vector<Seismogram>& own,
                                                 std::size_t receiver, std::int64_t steps);

/// The first `samples` of this rank's seismograms, as a table of that name.
void exchange_seismograms(runtime::Archive& archive, const std::string& name, const Survey& survey,
                          std::vector<Seismogram>& own, std::int64_t samples);

}  // namespace starsem::waves
