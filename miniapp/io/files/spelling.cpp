#include "miniapp/io/files/spelling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace starsem::io {
namespace {

/// Levenshtein's, without regard to case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const bool is_same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[j]));
      const std::size_t replaced = diagonal + (is_same ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, row[j + 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(std::string_view word, const std::vector<std::string_view>& known) {
  const auto distance = [&](std::string_view other) { return edit_distance(word, other); };
  const std::string_view nearest = std::ranges::min(known, {}, distance);
  if (2 * distance(nearest) <= std::max(word.size(), nearest.size())) {
    return fmt::format("did you mean '{}'?", nearest);
  }
  return fmt::format("choose from {}", fmt::join(known, ", "));
}

std::optional<std::string_view> misspelt_as(std::string_view word,
                                            const std::vector<std::string_view>& known) {
  const auto distance = [&](std::string_view other) { return edit_distance(word, other); };
  const std::string_view nearest = std::ranges::min(known, {}, distance);
  const bool is_near = distance(nearest) <= std::min<std::size_t>(2, word.size() / 3);
  return is_near ? std::optional(nearest) : std::nullopt;
}

}  // namespace starsem::io
