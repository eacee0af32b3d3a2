#include "miniapp/io/hdf5.hpp"

#include <fmt/core.h>
#include <hdf5.h>

#include <array>
#include <cstring>
#include <vector>

namespace starsem::io {
namespace {

struct Object {
  explicit Object(hid_t opened) : id(opened) {}
  ~Object() { H5Idec_ref(id); }
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;

  hid_t id;
};

template <class T>
hid_t type_of() {
  return std::is_same_v<T, double> ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT64;
}

hid_t open_file(const Path& path, Hdf5File::Mode mode) {
  H5dont_atexit();  // Its clean-up crashes on a file that could not be closed.
  H5Eset_auto(H5E_DEFAULT, nullptr, nullptr);
  errno = 0;
  if (mode == Hdf5File::Mode::create) {
    return H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
  }
  return H5Fopen(path.c_str(), mode == Hdf5File::Mode::read ? H5F_ACC_RDONLY : H5F_ACC_RDWR,
                 H5P_DEFAULT);
}

}  // namespace

Hdf5File::Hdf5File(Path path, Mode mode)
    : path_(std::move(path)), id_(checked(open_file(path_, mode))) {}

Hdf5File::~Hdf5File() { H5Fclose(id_); }

std::int64_t Hdf5File::checked(std::int64_t status) const {
  if (status >= 0) return status;
  throw std::runtime_error(fmt::format("{}: HDF5 failed{}{}", path_.string(),
                                       errno != 0 ? ": " : "",
                                       errno != 0 ? std::strerror(errno) : ""));
}

void Hdf5File::set_attribute(const std::string& name, std::int64_t value) {
  const Object scalar(checked(H5Screate(H5S_SCALAR)));
  const Object attribute(checked(
      H5Acreate2(id_, name.c_str(), H5T_NATIVE_INT64, scalar.id, H5P_DEFAULT, H5P_DEFAULT)));
  checked(H5Awrite(attribute.id, H5T_NATIVE_INT64, &value));
}

template <class T>
void Hdf5File::create_table(const std::string& name, std::size_t rows, std::size_t columns) {
  const std::array<hsize_t, 2> shape{rows, columns};
  const Object space(checked(H5Screate_simple(columns == 1 ? 1 : 2, shape.data(), nullptr)));
  const Object table(checked(H5Dcreate2(id_, name.c_str(), type_of<T>(), space.id, H5P_DEFAULT,
                                        H5P_DEFAULT, H5P_DEFAULT)));
}

template <class T>
void Hdf5File::write_rows(const std::string& name, std::size_t first_row,
                          std::span<const T> values) {
  const Object table(checked(H5Dopen2(id_, name.c_str(), H5P_DEFAULT)));
  const Object space(checked(H5Dget_space(table.id)));
  std::array<hsize_t, 2> shape{0, 1};
  const auto rank =
      static_cast<int>(checked(H5Sget_simple_extent_dims(space.id, shape.data(), nullptr)));
  shape[0] = values.size() / shape[1];
  const std::array<hsize_t, 2> start{first_row, 0};
  checked(
      H5Sselect_hyperslab(space.id, H5S_SELECT_SET, start.data(), nullptr, shape.data(), nullptr));
  const Object memory(checked(H5Screate_simple(rank, shape.data(), nullptr)));
  checked(H5Dwrite(table.id, type_of<T>(), memory.id, space.id, H5P_DEFAULT, values.data()));
  checked(H5Dflush(table.id));
}

template <class T>
std::vector<T> Hdf5File::read_table(const std::string& name) const {
  const Object table(checked(H5Dopen2(id_, name.c_str(), H5P_DEFAULT)));
  const Object space(checked(H5Dget_space(table.id)));
  std::vector<T> values(checked(H5Sget_simple_extent_npoints(space.id)));
  checked(H5Dread(table.id, type_of<T>(), H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  return values;
}

void Hdf5File::flush() { checked(H5Fflush(id_, H5F_SCOPE_LOCAL)); }

template void Hdf5File::create_table<double>(const std::string&, std::size_t, std::size_t);
template void Hdf5File::create_table<std::int64_t>(const std::string&, std::size_t, std::size_t);
template void Hdf5File::write_rows(const std::string&, std::size_t, std::span<const double>);
template void Hdf5File::write_rows(const std::string&, std::size_t, std::span<const std::int64_t>);
template std::vector<double> Hdf5File::read_table(const std::string&) const;
template std::vector<std::int64_t> Hdf5File::read_table(const std::string&) const;

}  // namespace starsem::io
