#include "miniapp/io/tables/par_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "miniapp/io/files/spelling.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

bool are_same_values(std::string_view a, std::string_view b) {
  return a == b || (switch_in(a) && switch_in(a) == switch_in(b)) ||
         (leading_number(a) && leading_number(a) == leading_number(b));
}

/// In lower case.
std::string present_name(std::string_view key) {
  for (const auto& [former, present] : renamed_par_file_keys) {
    if (lower_case(former) == lower_case(key)) return lower_case(present);
  }
  return lower_case(key);
}

std::optional<Treatment> treatment_of(const std::string& name,
                                      const std::vector<ParFileKeys>& known) {
  for (const ParFileKeys& keys : known) {
    if (std::ranges::count(keys.names, name, lower_case) > 0) return keys.treatment;
  }
  return std::nullopt;
}

std::optional<std::string_view> key_like(std::string_view word,
                                         const std::vector<ParFileKeys>& lists) {
  std::vector<std::string_view> known;
  for (const ParFileKeys& keys : lists)
    known.insert(known.end(), keys.names.begin(), keys.names.end());
  for (const auto& [former, present] : renamed_par_file_keys) known.push_back(former);
  return misspelt_as(word, known);
}

}  // namespace

std::optional<bool> switch_in(std::string_view value) {
  std::string word = lower_case(value.substr(0, value.find_first_of(" \t,")));
  std::erase(word, '.');
  if (word != "true" && word != "t" && word != "false" && word != "f") return std::nullopt;
  return word[0] == 't';
}

ParFile::ParFile(const Path& path, const std::vector<ParFileKeys>& known) : name_(path.string()) {
  for (TextFile file(path, max_list_bytes); file.next();) {
    if (file.line().find('=') != std::string_view::npos) {
      add(file, known);
    } else if (key_like(file.words()[0], known)) {  // SPECFEM3D skips any other text.
      file.refuse("expected KEY = value; start a comment with '#'");
    }
  }
}

void ParFile::add(const TextFile& file, const std::vector<ParFileKeys>& known) {
  const std::size_t sign = file.line().find('=');
  const std::string_view key = trimmed(file.line().substr(0, sign));
  const std::string_view value = trimmed(file.line().substr(sign + 1));
  const std::string name = present_name(key);
  const std::optional<Treatment> treatment = treatment_of(name, known);
  if (key.empty() || treatment == Treatment::harmless) return;
  if (!treatment) {
    if (const auto meant = key_like(key, known))
      file.refuse(fmt::format("{}: unknown key; did you mean '{}'?", excerpt(key), *meant));
    if (value.empty() || switch_in(value) == false || leading_number(value) == 0) return;
    file.refuse(fmt::format(
        "{}: unknown key, which may change the result; switch it off, or remove the line",
        excerpt(key)));
  }
  const auto [line, is_new] =
      lines_.try_emplace(name, std::string(value), fmt::format("{}: {}", file.place(), key));
  if (!is_new && !are_same_values(line->second.value, value)) {
    file.refuse(
        fmt::format("{} already has another value, at {}; remove one", key, line->second.place));
  }
}

std::string ParFile::text(std::string_view key, std::string_view fallback) const {
  return has(key) ? lines_.at(lower_case(key)).value : std::string(fallback);
}

bool ParFile::is_on(std::string_view key) const {
  const std::optional<bool> value = switch_in(text(key, "f"));
  if (!value) refuse(key, "must be .true. or .false.");
  return *value;
}

double ParFile::number(std::string_view key, std::string_view fallback) const {
  const std::optional<double> value = leading_number(text(key, fallback));
  if (!value) refuse(key, "must be there, as a finite number with a decimal point");
  return *value;
}

std::string ParFile::place(std::string_view key) const {
  return has(key) ? lines_.at(lower_case(key)).place : fmt::format("{}: {}", name_, key);
}

void ParFile::refuse(std::string_view key, std::string_view reason) const {
  throw InputError(fmt::format("{}: {}", place(key), reason));
}

}  // namespace starsem::io
