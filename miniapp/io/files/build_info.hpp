// What CMake compiles into the program.
#pragma once

#include <string_view>

namespace starsem::io {

std::string_view version();

/// The text of examples/layered/case.toml.
std::string_view builtin_case_text();

}  // namespace starsem::io
