#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace starsem::io {

/// The remedy for an unknown word: "did you mean 'x'?" if one is near, or else the choices.
std::string suggestion(std::string_view word, const std::vector<std::string_view>& known);

}  // namespace starsem::io
