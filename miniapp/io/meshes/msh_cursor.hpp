#pragma once

#include <cstring>

#include "miniapp/io/files/files.hpp"

namespace starsem::io {

/// Reads the words of a Gmsh file, and its numbers whether they are text or binary. Every failure
/// throws an InputError that names the file and the line, or the byte.
class MshCursor {
 public:
  explicit MshCursor(const Path& path);

  bool is_binary = false;  ///< within the sections of numbers

  /// Empty at the end of the file.
  std::string_view word();
  void expect(std::string_view wanted);
  /// The rest of the line, and its end.
  std::string_view rest_of_line();
  /// Goes past "$End" and the name.
  void skip_section(std::string_view name);

  /// `Binary` is the type that a binary file has here.
  template <class Binary>
  std::int64_t integer() {
    return is_binary ? static_cast<std::int64_t>(raw<Binary>()) : text_integer();
  }
  std::int64_t text_integer();
  double number();
  /// Refuses a count of more items than the rest of the file has bytes.
  std::size_t checked_count(std::int64_t count) const;

  [[noreturn]] void refuse(std::string_view reason) const;

 private:
  template <class T>
  T raw() {
    if (text_.size() - position_ < sizeof(T)) refuse("the file is cut short");
    T value;
    std::memcpy(&value, &text_[position_], sizeof value);
    position_ += sizeof value;
    return value;
  }

  std::string name_, text_;
  std::size_t position_ = 0;
};

}  // namespace starsem::io
