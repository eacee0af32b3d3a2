#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "miniapp/io/files/files.hpp"
#include "starsem/settings.hpp"

namespace starsem::io {

/// What decides a run's results, beside its case.
struct RunLabel {
  std::string command;            ///< with the options that matter, such as "run in fp32"
  std::int64_t input_digest = 0;  ///< see InputFiles
};

/// That of a summary.json, if the file is one.
std::optional<RunLabel> read_run_label(const Path& file);

/// For RunLabel::command.
std::string command_text(std::string_view command, Precision precision, Storage storage);

}  // namespace starsem::io
