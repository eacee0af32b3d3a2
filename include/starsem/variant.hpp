// Operations and their variants.
//
// An operation is a struct of arguments, templated on the real type, with a `name`.
// A variant is a plain function of that struct for one kind of device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "starsem/basis.hpp"
#include "starsem/view.hpp"

namespace starsem {

enum class Device : std::uint8_t { cpu, gpu };
enum class Precision : std::uint8_t { fp32, fp64 };
/// How the arrays that tolerate rounding are stored.
enum class Storage : std::uint8_t { native, fp16 };

template <class Real>
inline constexpr Precision precision_of =
    std::is_same_v<Real, double> ? Precision::fp64 : Precision::fp32;

/// What a variant's `prepare` step builds for one run of elements.
struct Prepared {
  std::vector<std::byte> data{};      ///< is moved to the device, aligned to 64 bytes
  std::vector<std::int64_t> notes{};  ///< stays on the host
  std::size_t scratch_bytes = 0;      ///< of working space on the device, which no call inherits
};

/// The circumstances of one call of a variant.
struct Launch {
  void* stream = nullptr;  ///< A GPU variant queues its work here, and does not wait for it.
  View<const std::byte> prepared;
  View<const std::int64_t> notes;
  View<std::byte> scratch;
};

struct VariantInfo {
  std::string name;
  Device device = Device::cpu;
  int lowest_degree = 1;
  int highest_degree = max_degree;
  bool deterministic = true;  ///< the same input always gives the same bits
  bool takes_curved = false;  ///< it heeds Elements::curved; others never get such elements
  bool takes_packed = false;  ///< it heeds ForceViscoelastic::packed; for others that is unused
  bool advances = false;      ///< a force that heeds its `advance`; for others that is empty
};

template <class Operation>
using RunFunction = void (*)(const Operation&, const Launch&);

/// Gets the operation's elements and material in host memory; the views of fields are empty.
template <class Operation>
using PrepareFunction = Prepared (*)(const Operation&);

/// A variant with the type of its operation erased.
struct Variant : VariantInfo {
  std::string operation;
  Precision precision = Precision::fp32;
  void (*run_function)() = nullptr;
  void (*prepare_function)() = nullptr;

  template <class Operation>
  void run(const Operation& op, const Launch& launch) const {
    reinterpret_cast<RunFunction<Operation>>(run_function)(op, launch);
  }

  template <class Operation>
  Prepared prepare(const Operation& op) const {
    if (prepare_function == nullptr) return {};
    return reinterpret_cast<PrepareFunction<Operation>>(prepare_function)(op);
  }
};

class Registry {
 public:
  template <template <class...> class Operation, class Real, class... Stored>
  void add(VariantInfo info, RunFunction<Operation<Real, Stored...>> run,
           std::type_identity_t<PrepareFunction<Operation<Real, Stored...>>> prepare = nullptr) {
    variants_.push_back({std::move(info), Operation<Real, Stored...>::name, precision_of<Real>,
                         reinterpret_cast<void (*)()>(run), reinterpret_cast<void (*)()>(prepare)});
  }

  void add(Variant variant) { variants_.push_back(std::move(variant)); }

  const std::deque<Variant>& variants() const { return variants_; }

 private:
  std::deque<Variant> variants_;
};

}  // namespace starsem
