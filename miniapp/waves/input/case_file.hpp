// The TOML form of a case of waves; docs/case-file.md describes it.
#pragma once

#include "miniapp/case/document.hpp"
#include "miniapp/waves/input/case.hpp"

namespace starsem::io {

Case read_case(Document document);

/// A case file that repeats the run exactly.
std::string resolved_case(const Case& input, const TimeAxis& axis);

}  // namespace starsem::io
