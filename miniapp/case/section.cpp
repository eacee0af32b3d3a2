#include "miniapp/case/section.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "miniapp/io/files/spelling.hpp"
#include "starsem/error.hpp"

namespace starsem::io {

double Entry::number() const {
  if (const auto* whole = node_->as_integer()) return static_cast<double>(whole->get());
  const auto* real = node_->as_floating_point();
  if (real == nullptr || !std::isfinite(real->get())) expected("a finite number");
  return real->get();
}

double Entry::positive() const {
  if (number() <= 0) expected("a number above 0");
  return number();
}

std::int64_t Entry::integer(std::int64_t lowest, std::int64_t highest) const {
  const double value = node_->is_number() ? number() : std::nan("");
  if (value != std::floor(value) || value < static_cast<double>(lowest) ||
      value > static_cast<double>(highest)) {
    expected(fmt::format("a whole number from {} to {}", lowest, highest));
  }
  return static_cast<std::int64_t>(value);
}

bool Entry::is_true() const {
  if (!node_->is_boolean()) expected("true or false");
  return node_->as_boolean()->get();
}

std::string Entry::text() const {
  if (!node_->is_string()) expected("text in quotes");
  return node_->as_string()->get();
}

int Entry::choice(const Words& choices) const {
  const auto found = std::ranges::find(choices, text());
  if (found == choices.end()) {
    refuse(fmt::format("'{}' is not known; {}", text(), suggestion(text(), choices)));
  }
  return static_cast<int>(found - choices.begin());
}

std::vector<Entry> Entry::list() const {
  if (node_->is_table()) refuse(fmt::format("must be a list; write [[{}]] above each one", key_));
  if (!node_->is_array()) expected("a list in square brackets");
  std::vector<Entry> items;
  for (toml::node& item : *node_->as_array()) {
    items.emplace_back(item, origin_, fmt::format("{}[{}]", key_, items.size()));
  }
  return items;
}

std::vector<Entry> Entry::list(std::size_t size) const {
  if (!node_->is_array() || node_->as_array()->size() != size) {
    expected(fmt::format("a list of {} numbers", size));
  }
  return list();
}

std::string Entry::place() const {
  if (key_.empty()) return origin_;
  // Defaults, and values from the command line, have no line.
  const auto line = node_->source().begin.line;
  return line > 0 ? fmt::format("{}:{}: {}", origin_, line, key_) : origin_ + ": " + key_;
}

void Entry::refuse(std::string_view reason) const {
  throw InputError(fmt::format("{}: {}", place(), reason));
}

void Entry::expected(std::string_view kind) const {
  std::ostringstream value;
  value << toml::node_view(*node_);
  const bool is_short = !node_->is_table() && value.str().find('\n') == std::string::npos;
  refuse(fmt::format("must be {}{}", kind, is_short ? ", not " + value.str() : ""));
}

Entry Entry::child(toml::node& node, std::string_view key) const {
  return {node, origin_, fmt::format("{}{}{}", key_, key_.empty() ? "" : ".", key)};
}

Section::Section(const Entry& entry, const Words& known_keys) : Entry(entry) {
  if (!node().is_table()) refuse("must be one table of keys and values");
  for (const auto& [key, value] : table()) {
    if (std::ranges::count(known_keys, key.str()) == 0) {
      child(value, key).refuse("unknown key; " + suggestion(key, known_keys));
    }
  }
}

std::optional<Entry> Section::find(std::string_view key) const {
  toml::node* value = table().get(key);
  return value != nullptr ? std::optional(child(*value, key)) : std::nullopt;
}

Entry Section::operator[](std::string_view key) const {
  const std::optional<Entry> entry = find(key);
  if (!entry) refuse(fmt::format("'{}' is missing; add it", key));
  return *entry;
}

bool Section::has_first_of(std::string_view first, std::string_view second) const {
  if (table().contains(first) == table().contains(second))
    refuse(fmt::format("give either '{}' or '{}', and only one", first, second));
  return table().contains(first);
}

}  // namespace starsem::io
