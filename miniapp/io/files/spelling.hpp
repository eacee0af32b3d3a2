#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace starsem::io {

/// The remedy for an unknown word: "did you mean 'x'?" if one is near, or else the choices.
std::string suggestion(std::string_view word, const std::vector<std::string_view>& known);

/// The known word that is at most a slip or two of the keyboard away, if there is one.
std::optional<std::string_view> misspelt_as(std::string_view word,
                                            const std::vector<std::string_view>& known);

}  // namespace starsem::io
