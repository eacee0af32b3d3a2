// A plane wave, which stands in place of the sources.
#include <fmt/format.h>

#include <algorithm>

#include "miniapp/io/tables/plane_wave_file.hpp"
#include "miniapp/waves/input/sections.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

/// Where SPECFEM3D starts a wave: under the middle of the mesh, by about three of its wavelengths.
mesh::Point default_origin(const mesh::Bounds& bounds, double incidence, double wavelength) {
  const mesh::Point half = 0.5 * (bounds.high - bounds.low);
  return bounds.low + mesh::Point{half.x, half.y,
                                  -std::hypot(half.x, half.y) * std::abs(std::sin(incidence)) -
                                      3 * wavelength * std::cos(incidence)};
}

waves::PlaneWave wave_of(const PlaneWaveFile& file, const Reading& input) {
  constexpr double degree = std::numbers::pi / 180;
  const double speed = file.is_shear ? file.layers.back().vs : file.layers.back().vp;
  const double incidence = degree * file.take_off;
  waves::PlaneWave wave{
      .layers = {},
      .is_shear = file.is_shear,
      .heading = {std::sin(degree * file.azimuth), std::cos(degree * file.azimuth), 0},
      .slowness = std::sin(incidence) / speed,
      .peak = file.amplitude * file.frequency * std::numbers::inv_sqrtpi,
      .width = 1 / file.frequency,
      .origin = file.origin.value_or(
          default_origin(input.problem.mesh->bounds(), incidence, speed / file.frequency)),
      .origin_time = input.time.start - file.origin_time};
  for (const auto& [density, vp, vs, top] : file.layers)
    wave.layers.push_back({top, density, vp, vs});
  return wave;
}

/// Of the incident wave, or of the P waves that it turns into, at the corners of the mesh's box.
double entry_time(const waves::PlaneWave& wave, const mesh::Bounds& bounds) {
  const double z = bounds.low.z;
  double rise = 0;
  for (std::size_t l = wave.layer_at(z); l + 1 < wave.layers.size(); ++l)
    rise += wave.branches(l)[0].q * (std::min(z, wave.layers[l].top) - wave.layers[l + 1].top);
  double first = HUGE_VAL;
  for (const double x : {bounds.low.x, bounds.high.x}) {
    for (const double y : {bounds.low.y, bounds.high.y})
      first = std::min(first, wave.arrival({x, y, std::min(z, wave.layers.back().top)}));
  }
  return first + rise;
}

}  // namespace

void read_plane_wave(const Entry& entry, Reading& input) {
  const Section section(entry, {"file", "scale"});
  waves::Problem& problem = input.problem;
  if (problem.faces_of("absorbing").empty()) {
    section.refuse(
        "it enters through absorbing faces, and there are none; give boundary.absorbing "
        "(STACEY_ABSORBING_CONDITIONS)");
  }
  if (problem.pml.exists())
    section.refuse("it cannot enter through a PML; move those sides to boundary.absorbing");
  const Path path = input.path_at(section, "file");
  waves::PlaneWave& wave = problem.plane_wave.emplace(wave_of(read_plane_wave_file(path), input));
  wave.peak *= section.get("scale", 1.0).number();
  for (std::size_t l = 0; l < wave.layers.size(); ++l) {
    if (std::abs(wave.slowness) * wave.layers[l].vp < 1 - 1e-6) continue;
    throw InputError(fmt::format(
        "{}: TAKE_OFF is beyond the critical angle of the P waves of layer {}; lessen it",
        path.string(), l + 1));
  }
  const waves::Wavelet pulse{.type = waves::Wavelet::Type::gaussian,
                             .delay = entry_time(wave, problem.mesh->bounds()),
                             .half_duration = triangle_fit * wave.width};
  problem.sources = {{problem.mesh->element(0).centre(), {}, {}, pulse, "the plane wave"}};
  if (!waves::has_begun(pulse, input.time.start)) return;
  input.warnings.push_back(fmt::format(
      "{}: the wave has reached the mesh when the run starts, so a part of it is missing. Give a "
      "deeper ORIGIN_WAVEFRONT.",
      path.string()));
}

}  // namespace starsem::io
