#include "miniapp/case/document.hpp"

#include <fmt/format.h>

#include <array>
#include <sstream>

#include "miniapp/case/specfem/directory.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

constexpr int case_format = 1;

/// A table, and two of its keys that stand in for each other. Setting one drops the other.
constexpr std::array<std::array<std::string_view, 3>, 3> alternatives{
    {{"time", "steps", "duration"},
     {"source", "force", "moment"},
     {"mesh", "elements", "frequency"}}};

toml::table parse_value(const std::string& text) {
  try {
    return toml::parse("value = " + text);
  } catch (const toml::parse_error&) {
    return toml::table{{"value", text}};
  }
}

/// Applies `--set KEY=VALUE`, with a key such as material[1].vs. A value that is not TOML is text.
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
  std::string_view table_name;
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
      const std::string& key = path[depth].key();
      for (const auto& [owner, a, b] : alternatives) {
        if (owner == table_name && (key == a || key == b)) table->erase(key == a ? b : a);
      }
      table->insert_or_assign(key, value);
    } else {
      table_name = path[depth].key();
      parent = &table->insert(path[depth].key(), toml::table{}).first->second;
    }
  }
}

Document overridden(Document document, const std::vector<std::string>& overrides) {
  for (const std::string& setting : overrides) apply_override(document.table, setting);
  if (document.table["format"].value_or(case_format) > case_format)
    document.root().refuse("its format is that of a later StarSEM; upgrade");
  document.table.insert("format", case_format);
  document["format"].integer(1, case_format);
  return document;
}

}  // namespace

std::string Document::text() const {
  std::ostringstream text;
  text << toml::toml_formatter(table, toml::format_flags::allow_unicode_strings) << '\n';
  return text.str();
}

Document parse_document(std::string_view text, const Path& origin,
                        const std::vector<std::string>& overrides) {
  try {
    return overridden({toml::parse(text), origin, origin.parent_path()}, overrides);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}:{}: not valid TOML in UTF-8: {}", origin.string(),
                                 error.source().begin.line, error.description()));
  }
}

Document read_document(const Path& path, const std::vector<std::string>& overrides) {
  if (!is_specfem_case(path))
    return parse_document(read_text(path, max_case_bytes), path, overrides);
  Document document{{}, path / "DATA/Par_file", path};
  // The other tables follow from the mesh's files, so those are chosen before the translation.
  toml::table chosen{{"mesh", toml::table{}}};
  for (const std::string& setting : overrides) {
    if (setting.starts_with("mesh.path") || setting.starts_with("mesh.tomography"))
      apply_override(chosen, setting);
  }
  document.table = translate_par_file(path, *chosen["mesh"].as_table(), document.warnings);
  return overridden(std::move(document), overrides);
}

bool is_specfem_case(const Path& path) {
  std::error_code unreadable;
  return std::filesystem::exists(path / "DATA/Par_file", unreadable);
}

}  // namespace starsem::io
