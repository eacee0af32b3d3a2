#pragma once

#include "miniapp/waves/output/seismograms.hpp"

namespace starsem::io {

/// The seismograms of many shots. Each shot's are written when it ends, to a place that lasts as
/// long as the checkpoint does. All ranks make the same calls.
class ShotFiles {
 public:
  /// Throws InputError if those of the first `finished` shots are not there.
  ShotFiles(const OutputFolder& folder, const Case& input, const runtime::World& world,
            std::int64_t attempt, std::size_t finished);

  void write(std::size_t shot, const waves::Survey& survey, const TimeAxis& axis,
             const std::vector<waves::Seismogram>& seismograms, Precision precision) const;
  /// After the last, puts them all among the results.
  void stage(const OutputFolder& staged) const;

 private:
  const Case& input_;
  const runtime::World& world_;
  OutputFolder kept_;
};

}  // namespace starsem::io
