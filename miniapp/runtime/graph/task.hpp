#pragma once

#include <functional>
#include <optional>

#include "miniapp/runtime/graph/codelet.hpp"

namespace starsem::runtime {

/// What the body of a task sees.
///
/// A body runs twice. At submission it only declares its arrays, and calls no variant. Later, on a
/// worker, the same calls give views of that worker's memory. So a body must do the same both
/// times: it captures numbers by value, and otherwise only what outlives the task unchanged.
class Task {
 public:
  enum class Mode : std::uint8_t { read = 1, write = 2, modify = 3 };

  struct Access {
    Handle handle;
    Mode mode;
    std::uint32_t position = 0;  ///< among the arrays of the task's Chain
  };

  template <class T>
  View<const T> read(const Array<T>& array) {
    return {static_cast<const T*>(access(array, Mode::read)), array.size()};
  }

  template <class T>
  View<T> modify(Array<T>& array) {
    return {static_cast<T*>(access(array, Mode::modify)), array.size()};
  }

  /// For an array of which the task sets every item.
  template <class T>
  View<T> write(Array<T>& array) {
    return {static_cast<T*>(access(array, Mode::write)), array.size()};
  }

  View<const std::byte> read_bytes(const Buffer& buffer) {
    return {static_cast<const std::byte*>(access(buffer, Mode::read)), buffer.bytes()};
  }
  View<std::byte> write_bytes(Buffer& buffer) {
    return {static_cast<std::byte*>(access(buffer, Mode::write)), buffer.bytes()};
  }

  template <class Operation>
  void run(const Codelet<Operation>& codelet, const Operation& arguments,
           const Preparation& preparation = {}) {
    if (!is_running_) signature_ = 31 * signature_ + codelet.signature();
    const Variant& variant = codelet.variant(device_);
    if (const auto where = launch(variant, preparation)) variant.run(arguments, *where);
  }

  /// What to call a variant with; nothing while the body only declares its arrays.
  std::optional<Launch> launch(const Variant& variant, const Preparation& preparation);

  /// Differs with the variants that the body calls.
  std::uint32_t signature() const { return signature_; }

 private:
  friend class Chain;
  friend class Graph;

  Task(std::string_view name, Device device) : name_(name), device_(device) {}

  void* access(const Buffer& buffer, Mode mode);

  std::string_view name_;
  Device device_;
  std::vector<Access> accesses_;
  std::uint32_t signature_ = 0;
  bool is_running_ = false;
  void** interfaces_ = nullptr;  ///< StarPU's, for all the arrays of its Chain
  void* stream_ = nullptr;
  const Variant* main_variant_ = nullptr;
};

using Body = std::function<void(Task&)>;

}  // namespace starsem::runtime
