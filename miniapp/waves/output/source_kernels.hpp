#pragma once

#include "miniapp/io/folder/output_folder.hpp"
#include "miniapp/waves/input/case.hpp"
#include "miniapp/waves/survey/seismogram.hpp"

namespace starsem::io {

/// The misfit's derivatives by the force, the moment and the position of each of the case's
/// `probed_sources`. All ranks call it, with their seismograms of the displacement and the strain.
void write_source_kernels(const OutputFolder& folder, const Case& input,
                          const waves::Survey& survey, const TimeAxis& axis,
                          const std::vector<waves::Seismogram>& seismograms);

}  // namespace starsem::io
