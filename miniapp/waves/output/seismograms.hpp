// Folders of traces, one file per component, named as SPECFEM3D names them: NET.STA.HXZ.semd.
#pragma once

#include "miniapp/io/folder/output_folder.hpp"
#include "miniapp/waves/input/case.hpp"
#include "miniapp/waves/misfit/misfit.hpp"

namespace starsem::io {

int components_in(Field field);
double value_of(const codelets::Sample<double>& sample, Field field, int component);

/// In the case's formats. All ranks call it, each with its own seismograms. Throws NumericalError
/// if a sample is not finite.
void write_seismograms(const OutputFolder& folder, const Case& input, const waves::Survey& survey,
                       const std::vector<waves::Seismogram>& seismograms, const TimeAxis& axis,
                       Precision precision);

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
