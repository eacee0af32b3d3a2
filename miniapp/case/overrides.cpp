#include "miniapp/case/overrides.hpp"

#include <fmt/format.h>

#include "starsem/error.hpp"

namespace starsem::io {
namespace {

toml::table parse_value(const std::string& text) {
  try {
    return toml::parse("value = " + text);
  } catch (const toml::parse_error&) {
    return toml::table{{"value", text}};
  }
}

/// Keys that stand in for each other, so that setting one drops the other.
void drop_alternative(toml::table& table, std::string_view key) {
  for (const auto& [a, b] : {std::pair{"steps", "duration"}, std::pair{"force", "moment"}}) {
    if (key == a || key == b) table.erase(key == a ? b : a);
  }
}

}  // namespace

void apply_override(toml::table& document, const std::string& setting) {
  const auto refuse = [&](std::string_view reason) {
    return InputError(fmt::format("--set {}: {}", setting, reason));
  };
  const std::size_t equals = setting.find('=');
  const toml::path path(setting.substr(0, setting.find_last_not_of(' ', equals - 1) + 1));
  if (equals == std::string::npos || equals == 0 || path.empty()) {
    throw refuse("write KEY=VALUE, such as time.steps=100 or 'material[0].vs=3000'");
  }

  const toml::table parsed = parse_value(setting.substr(equals + 1));
  const toml::node& value = *parsed.get("value");
  toml::node* parent = &document;
  for (std::size_t depth = 0; depth < path.size(); ++depth) {
    const bool is_last = depth + 1 == path.size();
    const std::string above = path.subpath(0, depth).str();
    toml::array* list = parent->as_array();
    toml::table* table = parent->as_table();
    if (path[depth].type() == toml::path_component_type::array_index) {
      const std::size_t index = path[depth].index();
      if (list == nullptr || index >= list->size()) {
        throw refuse(fmt::format("'{}' has no entry {}; they are counted from 0", above, index));
      }
      if (is_last) list->replace(list->begin() + static_cast<std::ptrdiff_t>(index), value);
      parent = list->get(index);
    } else if (table == nullptr) {
      throw refuse(list != nullptr ? fmt::format("'{0}' is a list; name one, as in {0}[0]", above)
                                   : fmt::format("'{}' is not a table", above));
    } else if (is_last) {
      drop_alternative(*table, path[depth].key());
      table->insert_or_assign(path[depth].key(), value);
    } else {
      parent = &table->insert(path[depth].key(), toml::table{}).first->second;
    }
  }
}

}  // namespace starsem::io
