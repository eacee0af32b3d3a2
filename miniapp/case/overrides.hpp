#pragma once

#include <toml++/toml.h>

#include <string>

namespace starsem::io {

/// Applies `--set KEY=VALUE`, with a key such as material[1].vs. A value that is not TOML is text.
void apply_override(toml::table& document, const std::string& setting);

}  // namespace starsem::io
