#include "miniapp/runtime/graph/task.hpp"

#include <starpu.h>

#include <algorithm>
#include <stdexcept>

#include "miniapp/runtime/fields/strands.hpp"

namespace starsem::runtime {

void Task::start(Device device, void** interfaces, void* stream) {
  is_running_ = true;
  device_ = device;
  interfaces_ = interfaces;
  stream_ = stream;
}

void Task::claim(Handle handle, Mode mode, std::size_t bytes) {
  if (is_running_ || handle == nullptr) return;
  const auto known = std::ranges::find(accesses_, handle, &Access::handle);
  if (known == accesses_.end()) {
    accesses_.push_back({handle, mode});
    bytes_ += static_cast<double>(bytes);
  } else if (known->mode != mode) {
    known->mode = Mode::modify;
  }
}

void* Task::access(const Buffer& buffer, Mode mode) {
  claim(buffer.handle(), mode, buffer.bytes());
  if (!is_running_ || buffer.handle() == nullptr) return nullptr;
  const auto known = std::ranges::find(accesses_, buffer.handle(), &Access::handle);
  if (known == accesses_.end()) throw std::logic_error("a task used an undeclared array");
  // NOLINTNEXTLINE(performance-no-int-to-ptr): StarPU keeps addresses as integers
  return reinterpret_cast<void*>(STARPU_VARIABLE_GET_PTR(interfaces_[known->position]));
}

std::optional<Launch> Task::launch(const Variant& variant, const Preparation& preparation) {
  // The task may yet move to the other kind of device, so it declares what both would need.
  PerDevice<Launch> launches;
  for (const Device device : {Device::cpu, Device::gpu}) {
    const Array<std::byte>& scratch = Strands::own(preparation.scratch[device]);
    launches[device] = {stream_,
                        read(preparation.data[device]),
                        view_of(preparation.notes[device]),
                        {static_cast<std::byte*>(access(scratch, Mode::write)), scratch.size()}};
  }
  if (!is_running_) return std::nullopt;
  if (main_variant_ == nullptr || name_ == variant.operation) main_variant_ = &variant;
  return launches[device_];
}

}  // namespace starsem::runtime
