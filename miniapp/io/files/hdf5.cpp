#include "miniapp/io/files/hdf5.hpp"

#include <fmt/format.h>
#include <hdf5.h>

#include <cstring>

#include "miniapp/io/files/input_files.hpp"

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
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
  return sizeof(T) == 1 ? H5T_NATIVE_CHAR : H5T_NATIVE_INT64;
}

hid_t open_file(const Path& path, Hdf5File::Mode mode) {
  H5dont_atexit();  // Its clean-up crashes on a file that could not be closed.
  H5Eset_auto(H5E_DEFAULT, nullptr, nullptr);
  const Object access(H5Pcreate(H5P_FILE_ACCESS));
  // Ranks write in turn, into a folder that their run holds; and some file systems have no locks.
  H5Pset_file_locking(access.id, /*use_file_locking=*/false, /*ignore_when_disabled=*/true);
  if (mode == Hdf5File::Mode::create)
    H5Pset_libver_bounds(access.id, H5F_LIBVER_V110, H5F_LIBVER_V110);
  errno = 0;
  if (mode == Hdf5File::Mode::create || mode == Hdf5File::Mode::create_plain)
    return H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access.id);
  return H5Fopen(path.c_str(), mode == Hdf5File::Mode::read ? H5F_ACC_RDONLY : H5F_ACC_RDWR,
                 access.id);
}

}  // namespace

/// Some rows of a table, in the file and in memory.
struct Hdf5File::Rows {
  Rows(const Hdf5File& file, const std::string& name, hsize_t first, std::array<hsize_t, 2> shape)
      : table(file.checked(H5Dopen2(file.id_, name.c_str(), H5P_DEFAULT))),
        in_file(file.checked(H5Dget_space(table.id))),
        in_memory(file.checked(H5Screate_simple(shape[1] == 1 ? 1 : 2, shape.data(), nullptr))) {
    const std::array<hsize_t, 2> start{first, 0};
    file.checked(H5Sselect_hyperslab(in_file.id, H5S_SELECT_SET, start.data(), nullptr,
                                     shape.data(), nullptr));
  }

  Object table, in_file, in_memory;
};

Hdf5File::Hdf5File(Path path, Mode mode)
    : path_(std::move(path)), id_(checked(open_file(path_, mode))) {}

Hdf5File::~Hdf5File() { H5Fclose(id_); }

std::int64_t Hdf5File::checked(std::int64_t status) const {
  if (status >= 0) return status;
  throw std::runtime_error(
      fmt::format("{}: {}", path_.string(), errno != 0 ? std::strerror(errno) : "not valid HDF5"));
}

void Hdf5File::write_attribute(const std::string& of, const std::string& name, std::int64_t type,
                               const void* value) {
  const Object scalar(checked(H5Screate(H5S_SCALAR)));
  const Object owner(checked(H5Oopen(id_, of.c_str(), H5P_DEFAULT)));
  const Object attribute(
      checked(checked(H5Aexists(owner.id, name.c_str())) > 0
                  ? H5Aopen(owner.id, name.c_str(), H5P_DEFAULT)
                  : H5Acreate2(owner.id, name.c_str(), type, scalar.id, H5P_DEFAULT, H5P_DEFAULT)));
  checked(H5Awrite(attribute.id, type, value));
}

void Hdf5File::set_attribute(const std::string& name, std::int64_t value, const std::string& of) {
  write_attribute(of, name, H5T_NATIVE_INT64, &value);
}

void Hdf5File::set_real_attribute(const std::string& name, double value, const std::string& of) {
  write_attribute(of, name, H5T_NATIVE_DOUBLE, &value);
}

void Hdf5File::set_text_attribute(const std::string& name, const std::string& value) {
  const Object type(checked(H5Tcopy(H5T_C_S1)));
  checked(H5Tset_size(type.id, value.size()));
  checked(H5Tset_strpad(type.id, H5T_STR_NULLPAD));
  write_attribute(".", name, type.id, value.data());
}

void Hdf5File::create_group(const std::string& name) {
  const Object group(checked(H5Gcreate2(id_, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
}

std::int64_t Hdf5File::attribute(const std::string& name) const {
  const Object attribute(checked(H5Aopen(id_, name.c_str(), H5P_DEFAULT)));
  std::int64_t value = 0;
  checked(H5Aread(attribute.id, H5T_NATIVE_INT64, &value));
  return value;
}

std::optional<std::int64_t> Hdf5File::find_attribute(const std::string& name) const {
  return checked(H5Aexists(id_, name.c_str())) > 0 ? std::optional(attribute(name)) : std::nullopt;
}

template <class T>
void Hdf5File::create_table(const std::string& name, std::size_t rows, std::size_t columns,
                            std::size_t rows_per_chunk) {
  const int rank = columns == 1 ? 1 : 2;
  const std::array<hsize_t, 2> shape{rows, columns};
  const std::array<hsize_t, 2> chunk{std::min(rows, rows_per_chunk), columns};
  const Object space(checked(H5Screate_simple(rank, shape.data(), nullptr)));
  const Object layout(checked(H5Pcreate(H5P_DATASET_CREATE)));
  if (chunk[0] > 0) {
    checked(H5Pset_chunk(layout.id, rank, chunk.data()));
    checked(H5Pset_fletcher32(layout.id));
  } else {
    // So that writing its rows changes nothing of the file's structure.
    checked(H5Pset_alloc_time(layout.id, H5D_ALLOC_TIME_EARLY));
  }
  const Object table(checked(
      H5Dcreate2(id_, name.c_str(), type_of<T>(), space.id, H5P_DEFAULT, layout.id, H5P_DEFAULT)));
}

std::vector<std::string> Hdf5File::table_names() const {
  std::vector<std::string> names;
  const auto add = [](hid_t /*group*/, const char* name, const H5L_info_t* /*link*/, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  checked(H5Literate(id_, H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names));
  return names;
}

std::array<std::size_t, 2> Hdf5File::shape(const std::string& name) const {
  const Object table(checked(H5Dopen2(id_, name.c_str(), H5P_DEFAULT)));
  const Object space(checked(H5Dget_space(table.id)));
  std::array<hsize_t, H5S_MAX_RANK> extents{0, 1};
  checked(H5Sget_simple_extent_dims(space.id, extents.data(), nullptr));
  return {extents[0], extents[1]};
}

template <class T>
void Hdf5File::write_rows(const std::string& name, std::size_t first_row,
                          std::span<const T> values) {
  if (values.empty()) return;
  const std::size_t columns = shape(name)[1];
  const Rows rows(*this, name, first_row, {values.size() / columns, columns});
  checked(H5Dwrite(rows.table.id, type_of<T>(), rows.in_memory.id, rows.in_file.id, H5P_DEFAULT,
                   values.data()));
  checked(H5Dflush(rows.table.id));
}

template <class T>
std::vector<T> Hdf5File::read_rows(const std::string& name, std::size_t first_row,
                                   std::size_t rows) const {
  if (rows == 0) return {};
  const std::size_t columns = shape(name)[1];
  const Rows part(*this, name, first_row, {rows, columns});
  std::vector<T> values(rows * columns);
  checked(H5Dread(part.table.id, type_of<T>(), part.in_memory.id, part.in_file.id, H5P_DEFAULT,
                  values.data()));
  InputFiles::note(path_,
                   {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
  return values;
}

void Hdf5File::flush() { checked(H5Fflush(id_, H5F_SCOPE_LOCAL)); }

#define STARSEM_TABLES_OF(T)                                                               \
  template void Hdf5File::create_table<T>(const std::string&, std::size_t, std::size_t,    \
                                          std::size_t);                                    \
  template void Hdf5File::write_rows(const std::string&, std::size_t, std::span<const T>); \
  template std::vector<T> Hdf5File::read_rows(const std::string&, std::size_t, std::size_t) const

STARSEM_TABLES_OF(char);
STARSEM_TABLES_OF(std::int64_t);
STARSEM_TABLES_OF(float);
STARSEM_TABLES_OF(double);

}  // namespace starsem::io
