#include "miniapp/case/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "miniapp/io/files/text_file.hpp"
#include "starsem/error.hpp"

namespace starsem::io {

Wavelet read_wavelet(const Entry& entry, const Path& folder, SeriesFiles& files) {
  const Section any(entry, {"type", "delay", "frequency", "half_duration", "path"});
  const int type =
      any["type"].choice({"ricker", "step", "gaussian", "file", "sine", "brune", "smooth_brune"});
  const std::string_view parameter = Words{"frequency", "half_duration", "half_duration", "path",
                                           "frequency", "frequency",     "frequency"}[type];
  const Section section(entry, {"type", "delay", parameter});

  Wavelet wavelet{.type = static_cast<Wavelet::Type>(type),
                  .delay = section.get("delay", 0.0).number()};
  if (wavelet.type == Wavelet::Type::file) {
    wavelet.samples = files.read(path_at(folder, section, "path"));
  } else if (parameter == "frequency") {
    wavelet.frequency = section[parameter].positive();
  } else {
    wavelet.half_duration = section[parameter].positive();
  }
  return wavelet;
}

void require_resolved(const Spectrum& spectrum, const std::string& source, double resolved,
                      const std::function<std::string(double)>& finer) {
  if (spectrum.is_impulse || spectrum.median <= resolved) return;
  throw InputError(fmt::format(
      "{} has half of its energy above {:.3g} Hz and reaches {:.3g} Hz, but the mesh resolves only "
      "{:.3g} Hz. Lower its frequencies, or use {}",
      source, spectrum.median, spectrum.high, resolved, finer(spectrum.high / resolved)));
}

void require_whole(const Wavelet& wavelet, const std::string& source, const Entry& start) {
  if (!has_begun(wavelet, start.number())) return;
  start.refuse(fmt::format(
      "{} has begun by {} s, so the run would miss a part of it. Start at {:.6g} s or leave the "
      "key out, or add {:.6g} s to the wavelet's delay",
      source, start.number(), onset(wavelet), start.number() - onset(wavelet)));
}

void StationNames::add(const std::string& name, const std::string& place) {
  constexpr std::size_t max_name_length = 64;
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.';
  };
  if (name.size() > max_name_length || name.find('.') == std::string::npos ||
      !std::ranges::all_of(name, is_plain) || name.front() == '.' || name.back() == '.') {
    throw InputError(
        fmt::format("{}: the name becomes that of a file, so write it as NET.STA, such as "
                    "\"XX.S1\", in at most {} letters, digits, '_' and '-'",
                    place, max_name_length));
  }
  if (const auto [first, is_new] = places_.emplace(lower_case(name), place); !is_new) {
    throw InputError(
        fmt::format("{}: {} is used twice, also at {}; rename one", place, name, first->second));
  }
}

}  // namespace starsem::io
