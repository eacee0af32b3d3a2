#pragma once

#include <toml++/toml.h>

#include <optional>
#include <string>
#include <vector>

namespace starsem::io {

using Words = std::vector<std::string_view>;

/// One value in a TOML file. Each reading throws an InputError, naming the file, the line and the
/// key, if the value is not of that kind.
class Entry {
 public:
  Entry(toml::node& node, std::string origin, std::string key)
      : node_(&node), origin_(std::move(origin)), key_(std::move(key)) {}

  double number() const;
  double positive() const;
  std::int64_t integer(std::int64_t lowest, std::int64_t highest) const;
  bool is_text() const { return node_->is_string(); }
  bool is_list() const { return node_->is_array(); }
  bool is_true() const;
  std::string text() const;
  /// The position of the text among `choices`.
  int choice(const Words& choices) const;
  std::vector<Entry> list() const;
  std::vector<Entry> list(std::size_t size) const;

  /// Such as "case.toml:7: time.dt".
  std::string place() const;
  [[noreturn]] void refuse(std::string_view reason) const;

 protected:
  toml::node& node() const { return *node_; }
  Entry child(toml::node& node, std::string_view key) const;

 private:
  [[noreturn]] void expected(std::string_view kind) const;

  toml::node* node_;
  std::string origin_, key_;
};

/// A table that has no keys but the known ones.
class Section : public Entry {
 public:
  Section(const Entry& entry, const Words& known_keys);

  std::optional<Entry> find(std::string_view key) const;
  /// Throws if the key is missing.
  Entry operator[](std::string_view key) const;
  /// Whether it has the first key, or else the second. Throws if it has both or neither.
  bool has_first_of(std::string_view first, std::string_view second) const;

  /// Enters the default if the key is missing, so that the table comes to show what was used.
  template <class Value>
  Entry get(std::string_view key, Value&& fallback) const {
    table().insert(key, std::forward<Value>(fallback));
    return (*this)[key];
  }

  toml::table& table() const { return *node().as_table(); }
};

}  // namespace starsem::io
