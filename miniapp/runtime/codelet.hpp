#pragma once

#include <array>

#include "codelets/selection.hpp"
#include "miniapp/runtime/array.hpp"

namespace starsem::runtime {

/// One value for CPU workers, and one for GPU workers.
template <class T>
struct PerDevice {
  T cpu{}, gpu{};

  T& operator[](Device device) { return device == Device::cpu ? cpu : gpu; }
  const T& operator[](Device device) const { return device == Device::cpu ? cpu : gpu; }
};

/// What the variants of an operation have prepared for one run of elements.
struct Preparation {
  PerDevice<Array<std::byte>> data;
  PerDevice<std::vector<std::int64_t>> notes;
};

/// An operation, with the variant that runs it on each kind of device in use.
template <class Operation>
class Codelet;

template <template <class> class Operation, class Real>
class Codelet<Operation<Real>> {
 public:
  Codelet(const codelets::Selection& selection, std::span<const Worker> workers, int degree) {
    for (const Worker& worker : workers) {
      variants_[worker.device] =
          &selection.pick({Operation<Real>::name, worker.device, precision_of<Real>, degree});
    }
  }

  const Variant& variant(Device device) const { return *variants_[device]; }

  /// `on_host` has views of the elements and their material in host memory.
  Preparation prepare(const Operation<Real>& on_host, const Worker& worker) const {
    Preparation preparation;
    if (const auto prepare = variant(worker.device).prepare) {
      Prepared prepared = reinterpret_cast<PrepareFunction<Operation<Real>>>(prepare)(on_host);
      preparation.data[worker.device] = Array<std::byte>(prepared.data);
      preparation.notes[worker.device] = std::move(prepared.notes);
    }
    return preparation;
  }

 private:
  PerDevice<const Variant*> variants_;
};

}  // namespace starsem::runtime
