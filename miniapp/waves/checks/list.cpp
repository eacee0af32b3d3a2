#include "miniapp/waves/checks/list.hpp"

namespace starsem::verification {

const CheckList wave_checks(0, {{"stokes", stokes},
                                {"reflection", reflection},
                                {"fluid", fluid},
                                {"anisotropy", anisotropy},
                                {"attenuation", attenuation},
                                {"surfaces", surfaces},
                                {"energy", energy},
                                {"order", order},
                                {"gradient", gradient},
                                {"marine-gradient", marine_gradient},
                                {"traveltime", traveltime},
                                {"hessian", hessian},
                                {"replay", replay},
                                {"strain", strain},
                                {"storage", storage},
                                {"rotation", rotation},
                                {"sphere", sphere},
                                {"prem", prem, /*is_long=*/true},
                                {"globe-gradient", globe_gradient},
                                {"noise", noise}});

}  // namespace starsem::verification
