#include "codelets/common/cpu.hpp"

#include "codelets/auxiliary/variants.hpp"

namespace starsem::codelets {
namespace {

const Registration registration(add_auxiliary_variants<Cpu>);

}  // namespace
}  // namespace starsem::codelets
