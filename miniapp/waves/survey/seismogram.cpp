#include "miniapp/waves/survey/seismogram.hpp"

#include <algorithm>
#include <bit>

namespace starsem::waves {
namespace {

using codelets::has_channel, codelets::sample_channels;
using SampleNumbers = std::array<double, sample_channels>;

}  // namespace

void Seismogram::extend_to(std::size_t size) {
  if (size <= size_) return;
  if (size > room_) throw std::logic_error("a seismogram has more samples than the run has steps");
  for (std::size_t first = 0; first < values_.size(); first += room_)
    std::fill_n(&values_[first + size_], size - size_, 0);
  size_ = size;
}

Seismogram::Sample Seismogram::operator[](std::size_t step) const {
  SampleNumbers numbers{};
  for (int channel = 0, place = 0; channel < sample_channels; ++channel) {
    if (has_channel(channels_, channel)) numbers[channel] = values_[room_ * place++ + step];
  }
  return std::bit_cast<Sample>(numbers);
}

void Seismogram::set(std::size_t step, const Sample& sample) {
  const auto numbers = std::bit_cast<SampleNumbers>(sample);
  for (int channel = 0, place = 0; channel < sample_channels; ++channel) {
    if (has_channel(channels_, channel)) values_[room_ * place++ + step] = numbers[channel];
  }
}

std::vector<Seismogram::Sample> share_seismogram(const Survey& survey,
                                                 const std::vector<Seismogram>& own,
                                                 std::size_t receiver, std::int64_t steps) {
  const auto site = std::ranges::find(survey.receivers, receiver, &Site::index);
  std::vector<Seismogram::Sample> samples(steps);
  for (std::int64_t n = 0; n < steps && site != survey.receivers.end(); ++n)
    samples[n] = own[site - survey.receivers.begin()][n];
  const View<double> values = view_of(samples).as<double>();
  std::ranges::copy(survey.domain.engine.world().sum(std::vector(values.begin(), values.end())),
                    values.begin());
  return samples;
}

void exchange_seismograms(runtime::Archive& archive, const std::string& name, const Survey& survey,
                          std::vector<Seismogram>& own, std::int64_t samples) {
  for (std::size_t r = 0; r < own.size() && samples > 0; ++r) {
    own[r].extend_to(samples);
    runtime::Table table{name, survey.shot.receivers.size() * samples, sample_channels};
    std::vector<double>& piece = table.pieces[survey.receivers[r].index * samples];
    piece.resize(samples * sample_channels);
    for (std::int64_t n = 0; n < samples; ++n)
      view_of(piece).as<Seismogram::Sample>()[n] = own[r][n];
    archive.exchange(table);
    for (std::int64_t n = 0; n < samples && !archive.is_saving(); ++n)
      own[r].set(n, view_of(piece).as<Seismogram::Sample>()[n]);
  }
}

}  // namespace starsem::waves
