#pragma once

#include "miniapp/io/files/files.hpp"
#include "miniapp/waves/domain/domain.hpp"

namespace starsem::io {

/// The domain's model as it now is, with more values in the order of a PointModel. The file appears
/// whole or not at all, and gets an index for ParaView. All ranks call it.
void write_model(const waves::Domain& domain, const Path& path,
                 const std::map<std::string, View<const double>>& more);

}  // namespace starsem::io
