#include "miniapp/io/tables/source_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <sstream>

#include "miniapp/io/files/text_file.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

/// What a label says that its line holds; nothing if it is of the user's own making.
std::string meaning_of(std::string_view label) {
  std::string key = lower_case(label);
  std::erase_if(key, [](char c) { return c == ' ' || c == '\t' || c == '_' || c == '='; });
  if (key.size() == 3 && key[0] == 'm') return {'M', key[1], key[2]};
  for (const auto& [stem, meaning] : {std::pair{"event", "event name"},
                                      {"timeshift", "time shift"},
                                      {"half", "half duration"},
                                      {"hdur", "half duration"},
                                      {"f0", "half duration"},
                                      {"lat", "latitude"},
                                      {"lon", "longitude"},
                                      {"depth", "depth"},
                                      {"sourcetime", "source time function"},
                                      {"factor", "factor force source"},
                                      {"componentdirvectsourcee", "component E"},
                                      {"componentdirvectsourcen", "component N"},
                                      {"componentdirvectsourcez", "component Z_UP"}}) {
    if (key.starts_with(stem)) return meaning;
  }
  return "";
}

/// The lines `label: value` of one source. SPECFEM3D goes by their order alone, and so does this;
/// but it refuses a line whose label says that it holds something else.
class SourceLines {
 public:
  explicit SourceLines(TextFile& file) : file_(file) {}

  /// Of the next line.
  const std::string& meaning() {
    if (!is_waiting_) load();
    return meaning_;
  }

  void skip() {
    meaning();
    is_waiting_ = false;
  }

  double take(std::string_view expected, const std::vector<std::string>& synonyms = {}) {
    skip();
    if (!meaning_.empty() && meaning_ != expected && std::ranges::count(synonyms, meaning_) == 0) {
      file_.refuse(fmt::format(
          "SPECFEM3D takes this line for '{}', but it is labelled '{}'; {}", expected, meaning_,
          synonyms.empty() ? "put the source's lines in order, with none missing"
                           : "put the lines in order, or name the moment's axes with "
                             "CMT_CONVENTION_FORMAT (source.convention)"));
    }
    if (!value_) {
      file_.refuse(
          fmt::format("expected '{}:' and one finite number, with a decimal point", expected));
    }
    return *value_;
  }

 private:
  /// Without a colon, the value starts at the first word that is a number.
  void load() {
    file_.require_line(0, "a line of the source, such as 'depth: 5.0'");
    const std::string_view line = file_.line();
    const auto number = std::ranges::find_if(
        file_.words(), [](std::string_view word) { return leading_number(word).has_value(); });
    const std::size_t colon = line.find(':');
    const std::size_t start = colon != std::string_view::npos
                                  ? std::min(line.find_first_not_of(':', colon), line.size())
                              : number != file_.words().end() ? number->begin() - line.begin()
                                                              : line.size();
    meaning_ = meaning_of(line.substr(0, std::min(colon, start)));
    value_ = leading_number(line.substr(start));
    is_waiting_ = true;
  }

  TextFile& file_;
  bool is_waiting_ = false;  ///< the file's line is not yet taken
  std::string meaning_;
  std::optional<double> value_;
};

/// The catalogue's name may run into the year, as in "PDEW2015  4 25  6 11 26.00".
std::optional<double> date_in(std::string_view header) {
  std::istringstream words(
      std::string(header.substr(std::min(header.find_first_of("0123456789"), header.size()))));
  std::array<int, 5> n{};
  double second = 0;
  words >> n[0] >> n[1] >> n[2] >> n[3] >> n[4] >> second;
  if (!words || n[0] < 1800 || n[0] > 2199 ||
      !(std::abs(3600.0 * n[3] + 60.0 * n[4] + second) < 9e4))
    return std::nullopt;
  const std::chrono::year_month_day day = std::chrono::year(n[0]) / n[1] / n[2];
  if (!day.ok()) return std::nullopt;
  return 86400.0 * static_cast<double>(std::chrono::sys_days(day).time_since_epoch().count()) +
         3600.0 * n[3] + 60.0 * n[4] + second;
}

/// In dyne·cm, and in the order 11, 22, 33, 12, 13, 23 of the convention's axes. Files of the other
/// conventions often keep the labels Mrr to Mtp.
Sym3<double> take_moment(SourceLines& lines, Convention convention) {
  const std::vector<std::string_view> letters = std::array<std::vector<std::string_view>, 3>{
      {{"rtp"}, {"ned", "xyz", "rtp"}, {"nwu", "xyz", "rtp"}}}[static_cast<int>(convention)];
  std::vector<double> m;
  for (const auto& [i, j] : {std::pair{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}}) {
    std::vector<std::string> labels;
    for (const std::string_view axes : letters) {
      labels.push_back({'M', axes[i], axes[j]});
      labels.push_back({'M', axes[j], axes[i]});
    }
    m.push_back(lines.take(labels[0], labels));
  }
  if (convention == Convention::use)
    return 1e-7 * Sym3<double>{m[2], m[1], m[0], -m[3], m[4], -m[5]};
  if (convention == Convention::ned)
    return 1e-7 * Sym3<double>{m[1], m[0], m[2], -m[4], -m[5], m[3]};
  return 1e-7 * Sym3<double>{m[1], m[0], m[2], m[4], -m[5], -m[3]};
}

void take_force(SourceLines& lines, ListedSource& source) {
  if (lines.meaning() != "factor force source")
    source.function = lines.take("source time function");
  source.factor = lines.take("factor force source");
  const mesh::Point direction{lines.take("component E"), lines.take("component N"),
                              lines.take("component Z_UP")};
  if (!std::isnormal(mesh::length(direction)))
    throw InputError(source.where.place +
                     ": the force has no direction; give a vector that is not zero");
  source.force = (source.factor / mesh::length(direction)) * direction;
}

/// Fortran puts a record's length in bytes before and after it. Nothing says how long a number is,
/// so the length must be the run's.
std::vector<double> read_binary_function(const Path& path, std::int64_t steps) {
  const std::string bytes = read_text(path, max_list_bytes);
  const std::size_t length = steps * sizeof(float);
  std::uint32_t marked = 0;
  std::memcpy(&marked, bytes.data(), std::min(sizeof marked, bytes.size()));
  if (marked != length || bytes.size() < length + 2 * sizeof marked) {
    throw InputError(fmt::format(
        "{}: expected a Fortran record of {} numbers in single precision, one for each step: {} "
        "bytes, with that count in 4 bytes before and after them",
        path.string(), steps, length));
  }
  std::vector<float> values(steps);
  std::memcpy(values.data(), &bytes[sizeof marked], length);
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
    throw InputError(path.string() + ": has a value that is not finite; write it again");
  return {values.begin(), values.end()};
}

}  // namespace

std::vector<ListedSource> read_source_file(const Path& path, Convention convention,
                                           bool has_functions) {
  TextFile file(path, max_list_bytes);
  std::vector<ListedSource> sources;
  while (file.next()) {
    ListedSource& source = sources.emplace_back();
    source.where.place = file.place();
    const bool is_force =
        lower_case(file.words()[0]).starts_with("force") || path.filename() == "FORCESOLUTION";
    if (!is_force) source.date = date_in(file.line());
    if (sources.size() > 1 && file.words().size() == 1 &&
        file.line().find_first_of("./") != std::string_view::npos) {
      file.refuse(
          "expected the header of a source; if this names a source time function, switch on "
          "USE_EXTERNAL_SOURCE_FILE (source.function)");
    }
    SourceLines lines(file);
    if (!is_force && lines.meaning() != "time shift") lines.skip();  // the event's name
    source.shift = lines.take("time shift");
    source.duration = lines.take("half duration");
    source.where.north = lines.take("latitude");
    source.where.east = lines.take("longitude");
    source.where.vertical = lines.take("depth");
    if (is_force) {
      take_force(lines, source);
    } else {
      source.moment = take_moment(lines, convention);
    }
    if (!has_functions) continue;
    file.require_line(0, "the name of the source time function's file");
    source.function_file = file.line();
  }
  if (sources.empty()) throw InputError(path.string() + ": has no source");
  return sources;
}

std::vector<double> read_source_function(const Path& path, std::int64_t steps) {
  if (path.extension() == ".bin") return read_binary_function(path, steps);
  std::vector<double> values;
  for (TextFile file(path, max_list_bytes); std::ssize(values) < steps && file.next();) {
    file.require_words(1, "the value of one step, with no time beside it");
    values.push_back(file.number(0));
  }
  if (std::ssize(values) < steps) {
    throw InputError(fmt::format("{}: has {} samples, but the run has {} steps; give one for each",
                                 path.string(), values.size(), steps));
  }
  return values;
}

}  // namespace starsem::io
