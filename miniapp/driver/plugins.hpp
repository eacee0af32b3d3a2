#pragma once

#include "miniapp/io/files/files.hpp"
#include "starsem/variant.hpp"

namespace starsem::io {

/// Adds a plug-in's variants. The library stays loaded until the process ends.
void load_plugin(const Path& file, Registry& registry);

}  // namespace starsem::io
