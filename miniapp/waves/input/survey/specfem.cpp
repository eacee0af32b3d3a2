// Faults of a SPECFEM3D case that show only once it is read.
#include <fmt/format.h>

#include <algorithm>

#include "mesh/blocks/locate.hpp"
#include "miniapp/waves/input/sections.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

/// Waves would reflect where the case lets them out.
void require_absorbing_faces(const Reading& input, const Path& mesh_folder) {
  bool has_faces = !input.problem.damps();
  for (const int boundary : input.problem.faces_of("absorbing")) {
    const auto* surface = input.listed->surfaces().find(input.boundary_names[boundary]);
    if (surface == nullptr || !surface->is_empty) {
      has_faces = true;
    } else if (surface->name == "zmax") {
      throw InputError(surface->origin +
                       ": lists no face, but the top is to absorb; list its faces, or switch off "
                       "STACEY_INSTEAD_OF_FREE_SURFACE");
    }
  }
  if (has_faces) return;
  throw InputError(
      fmt::format("{}: the sides are to absorb, but no absorbing_surface_file lists a face; list "
                  "them, or switch off STACEY_ABSORBING_CONDITIONS",
                  mesh_folder.string()));
}

bool faces_up(const mesh::Element& element, int face) {
  const mesh::Point middle = mesh::face_centre(face);
  const auto [xi, eta, zeta] = element.metric(middle).cofactor;
  const mesh::Point normal = std::array{xi, eta, zeta}[face / 2];
  return element.position(middle).z > element.centre().z &&
         std::abs(normal.z) > 0.99 * mesh::length(normal);
}

/// A face that no file lists is a wall, which on top of a fluid would be a rigid lid.
void require_sea_surface(const Reading& input) {
  const auto unnamed =
      static_cast<int>(std::ranges::find(input.boundary_names, mesh::Surfaces::unnamed) -
                       input.boundary_names.begin());
  if (input.layered || !input.problem.faces_of("walls").contains(unnamed)) return;
  const mesh::IdRange own = input.own_elements();
  for (mesh::GlobalId id = own.first; id < own.end; ++id) {
    const mesh::Element element = input.listed->element(id);
    for (int face = 0; face < 6; ++face) {
      if (element.boundary[face] != unnamed || !faces_up(element, face) ||
          input.problem.model(element, element.centre()).matter() != waves::Matter::fluid)
        continue;
      throw InputError(fmt::format(
          "{} is a fluid whose top is not in {}, so it would be a rigid lid; list the fluid's "
          "surface there. If a lid is meant, move \"unnamed\" from boundary.walls to "
          "boundary.rigid",
          input.listed->describe(id), input.listed->surfaces().find("zmax")->origin));
    }
  }
}

/// The trick drives a fluid by the wavelet's second derivative, and records there the pressure's
/// second integral. It leaves solids alone, so the two cancel only from fluid to fluid.
void require_one_matter(const Entry& source_file, const waves::Problem& problem) {
  std::vector<mesh::Point> points;
  points.reserve(problem.sources.size() + problem.receivers.size());
  for (const waves::Source& source : problem.sources) points.push_back(source.position);
  for (const waves::Receiver& receiver : problem.receivers) points.push_back(receiver.position);
  std::set<bool> are_in_fluid;
  for (const auto kind : mesh::kinds_at(*problem.mesh, problem.classifier(), points)) {
    if (kind) are_in_fluid.insert(waves::matter_of(*kind) == waves::Matter::fluid);
  }
  if (are_in_fluid.size() < 2) return;
  source_file.refuse(
      "some sources or stations are in a fluid and some in a solid, where SPECFEM3D's traces are "
      "then not the pressure; switch off USE_TRICK_FOR_BETTER_PRESSURE");
}

}  // namespace

void check_specfem_case(const Section& root, const Reading& input) {
  if (input.specfem_folders) {
    require_absorbing_faces(input, (*input.specfem_folders)[0]);
    require_sea_surface(input);
  }
  if (!root.find("source")) return;
  const std::vector<Entry> entries = root["source"].list();
  for (std::size_t e = 0; e < entries.size(); ++e) {
    if (root.table()["source"][e]["pressure_trick"].value_or(false))
      require_one_matter(entries[e], input.problem);
  }
}

}  // namespace starsem::io
