#include "miniapp/io/meshes/msh_cursor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "miniapp/io/files/text_file.hpp"
#include "starsem/error.hpp"

namespace starsem::io {

MshCursor::MshCursor(const Path& path)
    : name_(path.string()), text_(read_text(path, max_data_bytes)) {
  if (text_.starts_with("\xEF\xBB\xBF")) position_ = 3;
}

std::string_view MshCursor::word() {
  const auto skip_while = [&](bool is_space) {
    while (position_ < text_.size() &&
           (std::isspace(static_cast<unsigned char>(text_[position_])) != 0) == is_space)
      ++position_;
  };
  for (skip_while(true); position_ < text_.size() && text_[position_] == '#'; skip_while(true))
    rest_of_line();
  const std::size_t first = position_;
  skip_while(false);
  return std::string_view(text_).substr(first, position_ - first);
}

void MshCursor::expect(std::string_view wanted) {
  if (lower_case(word()) != lower_case(wanted)) {
    refuse(fmt::format("expected {}; the file is cut short, or a count in it is wrong", wanted));
  }
}

std::string_view MshCursor::rest_of_line() {
  const std::string_view rest = std::string_view(text_).substr(position_);
  const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
  const std::size_t ending = rest.substr(line.size()).starts_with("\r\n") ? 2 : 1;
  position_ = std::min(text_.size(), position_ + line.size() + ending);
  return line;
}

void MshCursor::skip_section(std::string_view name) {
  const std::string end = "$End" + std::string(name);
  position_ = std::min(text_.find(end, position_), text_.size());
  if (word().empty()) refuse("the file ends within a section; it is cut short");
}

std::int64_t MshCursor::text_integer() {
  const std::string_view digits = word();
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc{} || end != digits.data() + digits.size()) {
    refuse("expected a whole number; the file is cut short, or a count in it is wrong");
  }
  return value;
}

double MshCursor::number() {
  if (is_binary) return raw<double>();
  const std::optional<double> value = number_in(word());
  if (!value) refuse("expected a finite number; the file is cut short, or a count in it is wrong");
  return *value;
}

std::size_t MshCursor::checked_count(std::int64_t count) const {
  if (count < 0 || static_cast<std::size_t>(count) > text_.size() - position_) {
    refuse(fmt::format(
        "the file cannot hold the {} items that it counts here; it is cut short or damaged",
        count));
  }
  return count;
}

void MshCursor::refuse(std::string_view reason) const {
  if (is_binary) throw InputError(fmt::format("{}: at byte {}: {}", name_, position_, reason));
  throw InputError(fmt::format(
      "{}:{}: {}", name_, 1 + std::count(text_.data(), text_.data() + position_, '\n'), reason));
}

}  // namespace starsem::io
