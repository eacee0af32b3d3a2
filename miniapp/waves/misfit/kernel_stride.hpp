#pragma once

#include "miniapp/waves/misfit/misfit.hpp"

namespace starsem::waves {

/// The largest stride, of at most `wanted`, up to which the kernels do not alias. All ranks call
/// it.
std::int64_t largest_stride(const Survey& survey, const TimeAxis& axis,
                            const std::vector<Trace>& adjoint_sources, double stability_limit,
                            std::int64_t wanted);

}  // namespace starsem::waves
