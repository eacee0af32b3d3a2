// Which files of an output folder StarSEM wrote.
#pragma once

#include <map>

#include "miniapp/io/folder/output_folder.hpp"

namespace starsem::io {

/// Sizes in bytes, by paths that start at the folder.
using ResultList = std::map<Path, std::uintmax_t>;

/// The files that have the name of a result, whoever wrote them.
ResultList named_as_results(const OutputFolder& folder);

/// For a folder without a list, such as a copy of its visible files: those of them that its
/// summary and its resolved case vouch for.
ResultList recognised_results(const OutputFolder& folder);

/// Empty if there is no such file.
ResultList read_result_list(const Path& file);
/// In one step.
void write_result_list(const Path& file, const ResultList& results);

}  // namespace starsem::io
