#include "miniapp/case/document.hpp"

#include <fmt/format.h>

#include <sstream>

#include "miniapp/case/overrides.hpp"
#include "miniapp/case/specfem_case.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

constexpr int case_format = 1;

toml::table parse_toml(std::string_view text, const Path& origin) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}:{}: not valid TOML in UTF-8: {}", origin.string(),
                                 error.source().begin.line, error.description()));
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
  return overridden({parse_toml(text, origin), origin, origin.parent_path()}, overrides);
}

Document read_document(const Path& path, const std::vector<std::string>& overrides) {
  if (!is_specfem_case(path))
    return parse_document(read_text(path, max_case_bytes), path, overrides);
  Document document{{}, path / "DATA/Par_file", path};
  document.table = translate_par_file(path, document.warnings);
  return overridden(std::move(document), overrides);
}

bool is_specfem_case(const Path& path) {
  std::error_code unreadable;
  return std::filesystem::exists(path / "DATA/Par_file", unreadable);
}

}  // namespace starsem::io
