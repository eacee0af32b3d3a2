#include "codelets/cpu/cpu.hpp"

#include "codelets/waves/points/variants.hpp"

namespace starsem::codelets {
namespace {

const Registration registration(add_auxiliary_variants<Cpu>);

}  // namespace
}  // namespace starsem::codelets
