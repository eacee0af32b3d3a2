// The parts of a case that follow SPECFEM3D's rules.
#pragma once

#include "miniapp/waves/input/sections.hpp"

namespace starsem::io {

/// The keys of a [[source]] that names a file.
inline const Words source_file_keys{"file",
                                    "vertical",
                                    "convention",
                                    "function",
                                    "function_folder",
                                    "half_duration",
                                    "least_half_duration",
                                    "pressure_trick"};

/// All the sources of a CMTSOLUTION or a FORCESOLUTION.
void read_listed_sources(const Section& section, Reading& input);

/// Refuses what SPECFEM3D's files cannot mean, once the media, sources and receivers are known.
void check_specfem_case(const Section& root, const Reading& input);

}  // namespace starsem::io
