// Folders of traces, one file per component, named as SPECFEM3D names them: NET.STA.HXZ.semd.
#pragma once

#include "miniapp/io/folder/output_folder.hpp"
#include "miniapp/io/traces/asdf.hpp"
#include "miniapp/io/traces/metadata.hpp"
#include "miniapp/waves/input/case.hpp"
#include "miniapp/waves/survey/seismogram.hpp"

namespace starsem::io {

int components_in(Field field);
waves::Channels channels_of(const std::set<Field>& fields);

/// The seismograms in the case's formats. All ranks make the same calls.
class SeismogramFiles {
 public:
  /// Starts on what needs no samples, among the results that `folder` stages.
  SeismogramFiles(const OutputFolder& folder, const Case& input, const waves::Survey& survey,
                  const TimeAxis& axis, const NamedShot* shot = nullptr);

  /// Each rank gives its own. Throws NumericalError if a sample is not finite.
  void write(const OutputFolder& staged, const std::vector<waves::Seismogram>& seismograms,
             Precision precision);

 private:
  /// One of those that every station has.
  struct Trace {
    Field field;
    int channel;       ///< of a Sample
    std::string name;  ///< such as HXZ
  };

  /// Those of all stations. The mesh must have a map.
  std::vector<PlacedStation> placed_stations() const;
  std::string inventory_of(std::span<const PlacedStation> stations) const;

  /// Calls use(receiver, trace, values) for each trace of each seismogram, on all cores.
  void for_each_trace(
      const std::vector<waves::Seismogram>& seismograms,
      const std::function<void(std::size_t, std::size_t, std::span<const double>)>& use) const;

  void write_gathers(const OutputFolder& staged,
                     const std::vector<waves::Seismogram>& seismograms) const;

  const Case& input_;
  const waves::Survey& survey_;
  std::string shot_;  ///< its name, if the case has several
  std::span<const waves::Receiver> stations_;
  double date_;
  TimeAxis axis_, thinned_;
  std::vector<Trace> traces_;
  std::optional<AsdfFile> asdf_;
};

}  // namespace starsem::io
