// The files of traces that a misfit reads: observed ones, and adjoint sources.
#pragma once

#include "miniapp/io/files/input_files.hpp"
#include "miniapp/io/traces/recording_files.hpp"
#include "miniapp/waves/misfit/observation.hpp"

namespace starsem::io {

/// Those in the files, as `observe` takes them. All ranks call it.
std::vector<Recording> recordings_for(const std::vector<RecordingFile>& files,
                                      const waves::Survey& survey, const TimeAxis& axis,
                                      double date);

/// A file NET.STA.CHA.adj, or one trace of a Seismic Unix file.
struct SourceFile {
  Path path;
  std::size_t receiver;  ///< position in the shot's list
  int component;
  std::vector<double> samples{};  ///< of the latter
};

/// Throws InputError if there is none, or one for a station that is not among the receivers.
std::vector<SourceFile> find_adjoint_sources(const Path& folder,
                                             const std::vector<waves::Receiver>& receivers);

/// Throws InputError unless it has one for each step. SPECFEM3D reads no times.
std::vector<double> values_of(const SourceFile& file, TimeAxis axis, bool may_start_at_any_time);

/// Those of this rank's receivers. If there are any rules, only those that get a window. In a
/// fluid, SPECFEM3D's have in their first component the derivative by the potential.
std::vector<waves::Trace> read_adjoint_sources(const std::vector<SourceFile>& files,
                                               const std::vector<waves::WindowRule>& rules,
                                               const waves::Survey& survey, const TimeAxis& axis,
                                               bool are_specfems);

/// Add the files, and which trace each is for, to those that a run reads. All ranks call them.
void add_traces(InputFiles& inputs, const std::vector<SourceFile>& files,
                const runtime::World& world);
void add_traces(InputFiles& inputs, const std::vector<RecordingFile>& files,
                const std::vector<waves::Receiver>& receivers, const runtime::World& world);

}  // namespace starsem::io
