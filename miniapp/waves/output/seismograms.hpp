// Folders of traces, one file per component, named as SPECFEM3D names them: NET.STA.HXZ.semd.
#pragma once

#include "miniapp/io/folder/output_folder.hpp"
#include "miniapp/io/traces/asdf.hpp"
#include "miniapp/waves/input/case.hpp"
#include "miniapp/waves/misfit/misfit.hpp"

namespace starsem::io {

int components_in(Field field);
waves::Channels channels_of(const std::set<Field>& fields);

/// The seismograms in the case's formats. All ranks make the same calls.
class SeismogramFiles {
 public:
  /// Starts on what needs no samples, among the results that `folder` stages.
  SeismogramFiles(const OutputFolder& folder, const Case& input, const waves::Survey& survey,
                  const TimeAxis& axis);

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

  /// Calls use(receiver, trace, values) for each trace of each seismogram, on all cores.
  void for_each_trace(
      const std::vector<waves::Seismogram>& seismograms,
      const std::function<void(std::size_t, std::size_t, std::span<const double>)>& use) const;

  const Case& input_;
  const waves::Survey& survey_;
  TimeAxis axis_, thinned_;
  std::vector<Trace> traces_;
  std::optional<AsdfFile> asdf_;
};

struct TraceFile {
  Path path;             ///< empty for a trace of zeros
  std::size_t receiver;  ///< position in the problem's list
  int component;
  std::vector<waves::Window> windows{};
};

struct TraceFolder {
  std::vector<TraceFile> files;
  std::vector<std::string> strangers;  ///< names of files for stations that the case lacks
};

/// The files NET.STA.CHA + `extension`. Throws InputError if none belongs to a receiver.
TraceFolder find_traces(const Path& folder, std::string_view extension,
                        const std::vector<waves::Receiver>& receivers);

bool has_traces(const Path& folder, std::string_view extension);

/// If there are any rules, only the traces that get a window are kept.
void assign_windows(TraceFolder& folder, const std::vector<WindowRule>& rules,
                    const TimeAxis& axis);

/// Adds the files, and which trace each is for, to those that a run reads. All ranks call it.
void add_traces(InputFiles& inputs, const TraceFolder& folder, const runtime::World& world);

/// Reads those that belong to this rank's receivers.
std::vector<waves::Trace> read_traces(const TraceFolder& folder, const waves::Survey& survey,
                                      const TimeAxis& axis);

}  // namespace starsem::io
