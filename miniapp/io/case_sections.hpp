// Readers for the parts of a case file.
#pragma once

#include "miniapp/io/case.hpp"
#include "miniapp/io/files.hpp"
#include "miniapp/io/section.hpp"

namespace starsem::io {

inline mesh::Point point_of(const Entry& entry) {
  const std::vector<Entry> items = entry.list(3);
  return {items[0].number(), items[1].number(), items[2].number()};
}

void read_mesh(const Entry& mesh_entry, const Entry& boundary_entry, Case& input);

/// Follows read_mesh.
void read_materials(const Entry& list, Case& input);

/// These two follow read_materials.
void read_attenuation(const Section& root, Case& input);
void read_ocean(const Entry& entry, Case& input);

void read_sources(const Entry& list, const Path& folder, Case& input);

void read_receivers(const Entry& list, Case& input);

/// Follows read_receivers.
void read_windows(const Entry& list, Case& input);

}  // namespace starsem::io
