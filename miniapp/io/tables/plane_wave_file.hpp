// SPECFEM3D's FKMODEL: a plane wave, and the layers that it comes up through.
#pragma once

#include <optional>
#include <vector>

#include "mesh/geometry/element.hpp"
#include "miniapp/io/files/files.hpp"

namespace starsem::io {

struct PlaneWaveFile {
  struct Layer {
    double density, vp, vs, top;
  };

  std::vector<Layer> layers;  ///< from the surface down
  bool is_shear = false;
  double azimuth = 0;   ///< of its way, in degrees clockwise from north
  double take_off = 0;  ///< in degrees from the vertical
  double frequency = 0.1, sampling_frequency = 10, amplitude = 1, origin_time = 0;
  std::optional<mesh::Point> origin{};
};

PlaneWaveFile read_plane_wave_file(const Path& path);

}  // namespace starsem::io
