#include "miniapp/io/tables/plane_wave_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "miniapp/io/files/spelling.hpp"
#include "miniapp/io/files/text_file.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

constexpr std::int64_t max_layers = 1000;

const std::vector<std::string_view> plane_wave_keywords{
    "NLAYER",           "LAYER",       "INCIDENT_WAVE", "BACK_AZIMUTH",       "AZIMUTH",
    "TAKE_OFF",         "TIME_WINDOW", "FREQUENCY_MAX", "FREQUENCY_SAMPLING", "AMPLITUDE",
    "ORIGIN_WAVEFRONT", "ORIGIN_TIME"};

/// In lower case.
std::string keyword_on(const TextFile& file) {
  std::string keyword = lower_case(file.words()[0]);
  if (std::ranges::count(plane_wave_keywords, keyword, lower_case) > 0) return keyword;
  const auto meant = misspelt_as(file.words()[0], plane_wave_keywords);
  file.refuse(
      fmt::format("{}: unknown keyword; {}", excerpt(file.words()[0]),
                  meant ? fmt::format("did you mean '{}'?", *meant) : "start a comment with '#'"));
}

double bounded(const TextFile& file, std::size_t word, double least = -max_coordinate) {
  const double value = file.number(word);
  if (value < least || value > max_coordinate)
    file.refuse(fmt::format("{:g} is not from {:g} to {:g}", value, least, max_coordinate));
  return value;
}

PlaneWaveFile::Layer layer_on(const TextFile& file) {
  file.require_columns(6, "LAYER, its number, its density, vp, vs, and the z of its top");
  const PlaneWaveFile::Layer layer{bounded(file, 2), bounded(file, 3), bounded(file, 4),
                                   bounded(file, 5)};
  if (layer.density < 1e-3 || layer.vs < 1e-3 || layer.vs >= std::sqrt(0.75) * layer.vp)
    file.refuse("a layer must be a solid: its density above 0, and vs between 0 and 0.866 vp");
  return layer;
}

/// A keyword with one value.
void enter_setting(const TextFile& file, const std::string& keyword, PlaneWaveFile& wave) {
  if (keyword == "incident_wave") {
    const std::string type = lower_case(file.words()[1]);
    if (type != "p" && type != "sv") file.refuse("the incident wave must be P or SV");
    wave.is_shear = type == "sv";
  }
  if (keyword == "azimuth") wave.azimuth = bounded(file, 1);
  if (keyword == "back_azimuth") wave.azimuth = bounded(file, 1) + 180;
  if (keyword == "frequency_max") wave.frequency = bounded(file, 1, 1e-9);
  if (keyword == "frequency_sampling") wave.sampling_frequency = bounded(file, 1, 1e-9);
  if (keyword == "amplitude") wave.amplitude = bounded(file, 1);
  if (keyword == "origin_time") wave.origin_time = bounded(file, 1);
  if (keyword != "take_off") return;
  wave.take_off = file.number(1);
  if (std::abs(wave.take_off) >= 90) file.refuse("the angle from the vertical must be below 90°");
}

}  // namespace

PlaneWaveFile read_plane_wave_file(const Path& path) {
  PlaneWaveFile wave;
  std::map<std::int64_t, PlaneWaveFile::Layer> layers;
  std::set<std::string> given;
  std::int64_t count = 0;
  for (TextFile file(path, max_list_bytes, ",\"'"); file.next();) {
    const std::string keyword = keyword_on(file);
    if (keyword == "layer") {
      const PlaneWaveFile::Layer layer = layer_on(file);
      if (!layers.emplace(file.integer(1, 1, max_layers), layer).second)
        file.refuse("a layer of this number is listed already");
      continue;
    }
    if (!given.insert(keyword == "back_azimuth" ? "azimuth" : keyword).second)
      file.refuse("an earlier line gives this too; remove one");
    if (keyword == "origin_wavefront") {
      file.require_columns(4, "ORIGIN_WAVEFRONT, and its x, y and z");
      wave.origin = {bounded(file, 1), bounded(file, 2), bounded(file, 3)};
      continue;
    }
    file.require_columns(2, "a keyword and its value");
    if (keyword == "nlayer") count = file.integer(1, 1, max_layers);
    enter_setting(file, keyword, wave);
  }
  const auto require = [&](bool holds, std::string_view need) {
    if (!holds) throw InputError(fmt::format("{}: {}", path.string(), need));
  };
  require(given.contains("take_off") && given.contains("azimuth"),
          "give TAKE_OFF, and AZIMUTH or BACK_AZIMUTH");
  require(count > 0 && std::ssize(layers) == count && layers.rbegin()->first == count,
          "give NLAYER, and a LAYER for each number from 1 to that");
  for (const auto& [number, layer] : layers) {
    require(wave.layers.empty() || layer.top <= wave.layers.back().top,
            "number the layers from the surface down, and give the z of their tops, which is up");
    wave.layers.push_back(layer);
  }
  return wave;
}

}  // namespace starsem::io
