#pragma once

#include "miniapp/runtime/machine/engine.hpp"

namespace starsem::runtime {

/// Throws InputError on all ranks if one of them has fewer bytes free. `origin` names the case.
void require_free(const Engine& engine, const std::string& origin, const PerDevice<double>& needed);

/// The least that any rank has free on any kind of device in use.
double free_memory(const Engine& engine);

/// Such as "1.5 GiB".
std::string bytes_text(double bytes);

}  // namespace starsem::runtime
