#include "miniapp/io/files/hdf5.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <hdf5.h>
#include <unistd.h>

#include <cstring>
#include <mutex>

#include "miniapp/runtime/comm/collective.hpp"

namespace starsem::io {
namespace {

/// A parallel HDF5 is not safe for threads, so whoever calls it holds this.
[[nodiscard]] std::unique_lock<std::recursive_mutex> take_turn() {
  static std::recursive_mutex mutex;
  return std::unique_lock(mutex);
}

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
  if (sizeof(T) == 1) return H5T_NATIVE_CHAR;
  return sizeof(T) == 4 ? H5T_NATIVE_INT32 : H5T_NATIVE_INT64;
}

/// HDF5's clean-up crashes on a file that could not be closed. It would run at the exit, and also
/// at the end of MPI if that started first.
[[maybe_unused]] const bool has_no_clean_up = H5dont_atexit() >= 0 && H5open() >= 0;

hid_t open_file(const Path& path, Hdf5File::Mode mode, const runtime::World* world = nullptr) {
  const auto turn = take_turn();
  H5Eset_auto(H5E_DEFAULT, nullptr, nullptr);
  const Object access(H5Pcreate(H5P_FILE_ACCESS));
  // A run holds its folder; and some file systems have no locks.
  H5Pset_file_locking(access.id, /*use_file_locking=*/false, /*ignore_when_disabled=*/true);
  if (world != nullptr) {
    H5Pset_fapl_mpio(access.id, runtime::communicator_of(*world), runtime::file_hints());
    H5Pset_cache(access.id, 0, 0, 0, 0);  // Another rank may change a chunk.
  }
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

bool is_hdf5(const Path& path) {
  std::error_code ignored;  // A pipe would lose what is read of it.
  return std::filesystem::is_regular_file(path, ignored) && head_of(path).starts_with("\x89HDF");
}

Hdf5File::Hdf5File(Path path, Mode mode)
    : path_(std::move(path)), id_(checked(open_file(path_, mode))) {}

/// ROMIO takes what comes before a colon for the type of the file system, so a path with one is
/// given by way of its open folder.
Hdf5File::Hdf5File(Path path, const runtime::World& world)
    : path_(std::move(path)), is_shared_(true) {
  Path plain = path_;
  if (path_.parent_path().string().find(':') != std::string::npos) {
    folder_ = open(path_.parent_path().c_str(), O_PATH | O_CLOEXEC);
    plain = fmt::format("/proc/self/fd/{}", folder_) / path_.filename();
  }
  id_ = checked(open_file(plain, Mode::modify, &world));
}

/// After a failure, the other ranks may never come to close a shared file.
Hdf5File::~Hdf5File() {
  const auto turn = take_turn();
  if (!is_shared_) H5Fclose(id_);
  if (folder_ >= 0) ::close(folder_);
}

std::int64_t Hdf5File::checked(std::int64_t status) const {
  if (status >= 0) return status;
  const char* cause = errno != 0 ? std::strerror(errno) : "not valid HDF5";
  // MPI leaves numbers of its own there.
  if (is_shared_ && errno != ENOSPC && errno != EDQUOT && errno != EFBIG && errno != EIO)
    cause = "the ranks cannot write it by MPI-IO; check that the disk has room, and all see it";
  throw std::runtime_error(fmt::format("{}: {}", path_.string(), cause));
}

void Hdf5File::write_attribute(const std::string& name, std::int64_t type, const void* value) {
  const auto turn = take_turn();
  const Object scalar(checked(H5Screate(H5S_SCALAR)));
  const Object attribute(
      checked(checked(H5Aexists(id_, name.c_str())) > 0
                  ? H5Aopen(id_, name.c_str(), H5P_DEFAULT)
                  : H5Acreate2(id_, name.c_str(), type, scalar.id, H5P_DEFAULT, H5P_DEFAULT)));
  checked(H5Awrite(attribute.id, type, value));
}

void Hdf5File::set_attribute(const std::string& name, std::int64_t value) {
  const auto turn = take_turn();
  write_attribute(name, H5T_NATIVE_INT64, &value);
}

void Hdf5File::set_real_attribute(const std::string& name, double value) {
  const auto turn = take_turn();
  write_attribute(name, H5T_NATIVE_DOUBLE, &value);
}

void Hdf5File::set_text_attribute(const std::string& name, const std::string& value) {
  const auto turn = take_turn();
  const Object type(checked(H5Tcopy(H5T_C_S1)));
  checked(H5Tset_size(type.id, value.size()));
  checked(H5Tset_strpad(type.id, H5T_STR_NULLPAD));
  write_attribute(name, type.id, value.data());
}

void Hdf5File::create_group(const std::string& name) {
  const auto turn = take_turn();
  const Object group(checked(H5Gcreate2(id_, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
}

std::vector<std::size_t> Hdf5File::create_group_of_series(const std::string& name,
                                                          std::span<const std::string> tables,
                                                          std::size_t rows,
                                                          const Attributes& attributes) {
  const auto turn = take_turn();
  const hsize_t size = rows;
  const Object space(checked(H5Screate_simple(1, &size, nullptr)));
  const Object scalar(checked(H5Screate(H5S_SCALAR)));
  const Object layout(checked(H5Pcreate(H5P_DATASET_CREATE)));
  checked(H5Pset_alloc_time(layout.id, H5D_ALLOC_TIME_EARLY));
  const Object group(checked(H5Gcreate2(id_, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
  std::vector<std::size_t> offsets;
  for (const std::string& own : tables) {
    const Object table(checked(H5Dcreate2(group.id, own.c_str(), H5T_NATIVE_DOUBLE, space.id,
                                          H5P_DEFAULT, layout.id, H5P_DEFAULT)));
    for (const auto& named : attributes) {
      const auto add = [&]<class T>(T value) {
        const Object added(checked(
            H5Acreate2(table.id, named.first, type_of<T>(), scalar.id, H5P_DEFAULT, H5P_DEFAULT)));
        checked(H5Awrite(added.id, type_of<T>(), &value));
      };
      std::visit(add, named.second);
    }
    offsets.push_back(checked(static_cast<std::int64_t>(H5Dget_offset(table.id))));
  }
  return offsets;
}

template <class T>
T Hdf5File::attribute_of(const std::string& object, const std::string& name) const {
  const auto turn = take_turn();
  const Object attribute(
      checked(H5Aopen_by_name(id_, object.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT)));
  const Object space(checked(H5Aget_space(attribute.id)));
  checked(H5Sget_simple_extent_npoints(space.id) == 1 ? 0 : -1);
  T value = 0;
  checked(H5Aread(attribute.id, type_of<T>(), &value));
  return value;
}

template std::int64_t Hdf5File::attribute_of(const std::string&, const std::string&) const;
template double Hdf5File::attribute_of(const std::string&, const std::string&) const;

std::int64_t Hdf5File::attribute(const std::string& name) const {
  return attribute_of<std::int64_t>("/", name);
}

std::optional<std::int64_t> Hdf5File::find_attribute(const std::string& name) const {
  const auto turn = take_turn();
  return checked(H5Aexists(id_, name.c_str())) > 0 ? std::optional(attribute(name)) : std::nullopt;
}

template <class T>
void Hdf5File::create_table(const std::string& name, std::size_t rows, std::size_t columns,
                            std::size_t rows_per_chunk) {
  const auto turn = take_turn();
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

void Hdf5File::reserve_chunks(const std::string& name, std::span<const std::size_t> first_rows) {
  const auto turn = take_turn();
  const Object table(checked(H5Dopen2(id_, name.c_str(), H5P_DEFAULT)));
  for (const std::size_t row : first_rows) {
    const std::array<hsize_t, 2> start{row, 0};
    checked(H5Dwrite_chunk(table.id, H5P_DEFAULT, 0, start.data(), sizeof row, &row));
  }
}

std::vector<std::string> Hdf5File::table_names(const std::string& group) const {
  const auto turn = take_turn();
  std::vector<std::string> names;
  const auto add = [](hid_t /*group*/, const char* name, const H5L_info_t* /*link*/, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  checked(H5Literate_by_name(id_, group.c_str(), H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names,
                             H5P_DEFAULT));
  return names;
}

bool Hdf5File::has(const std::string& name) const {
  const auto turn = take_turn();
  return checked(H5Lexists(id_, name.c_str(), H5P_DEFAULT)) > 0;
}

std::array<std::size_t, 2> Hdf5File::shape(const std::string& name) const {
  const auto turn = take_turn();
  const Object table(checked(H5Dopen2(id_, name.c_str(), H5P_DEFAULT)));
  const Object space(checked(H5Dget_space(table.id)));
  std::array<hsize_t, H5S_MAX_RANK> extents{0, 1};
  checked(H5Sget_simple_extent_dims(space.id, extents.data(), nullptr));
  return {extents[0], extents[1]};
}

template <class T>
void Hdf5File::write_rows(const std::string& name, std::size_t first_row,
                          std::span<const T> values) {
  const auto turn = take_turn();
  if (values.empty()) return;
  const std::size_t columns = shape(name)[1];
  const Rows rows(*this, name, first_row, {values.size() / columns, columns});
  checked(H5Dwrite(rows.table.id, type_of<T>(), rows.in_memory.id, rows.in_file.id, H5P_DEFAULT,
                   values.data()));
  if (!is_shared_) checked(H5Dflush(rows.table.id));
}

template <class T>
void Hdf5File::write_collectively(const std::string& name, std::span<const Run> runs,
                                  std::span<const T> values) {
  const auto turn = take_turn();
  const std::size_t columns = shape(name)[1];
  const Rows rows(*this, name, 0, {values.size() / columns, columns});
  checked(H5Sselect_none(rows.in_file.id));
  for (const Run& run : runs) {
    const std::array<hsize_t, 2> start{run.first, 0};
    const std::array<hsize_t, 2> size{run.count, columns};
    checked(H5Sselect_hyperslab(rows.in_file.id, H5S_SELECT_OR, start.data(), nullptr, size.data(),
                                nullptr));
  }
  const Object transfer(checked(H5Pcreate(H5P_DATASET_XFER)));
  checked(H5Pset_dxpl_mpio(transfer.id, H5FD_MPIO_COLLECTIVE));
  const T nothing{};
  checked(H5Dwrite(rows.table.id, type_of<T>(), rows.in_memory.id, rows.in_file.id, transfer.id,
                   values.empty() ? &nothing : values.data()));
}

template <class T>
std::vector<T> Hdf5File::read_rows(const std::string& name, std::size_t first_row,
                                   std::size_t rows) const {
  const auto turn = take_turn();
  if (rows == 0) return {};
  const std::size_t columns = shape(name)[1];
  const Rows part(*this, name, first_row, {rows, columns});
  std::vector<T> values(rows * columns);
  checked(H5Dread(part.table.id, type_of<T>(), part.in_memory.id, part.in_file.id, H5P_DEFAULT,
                  values.data()));
  return values;
}

void Hdf5File::flush() {
  const auto turn = take_turn();
  checked(H5Fflush(id_, H5F_SCOPE_LOCAL));
}

void Hdf5File::close() {
  const auto turn = take_turn();
  checked(H5Fclose(id_));
}

#define STARSEM_TABLES_OF(T)                                                               \
  template void Hdf5File::create_table<T>(const std::string&, std::size_t, std::size_t,    \
                                          std::size_t);                                    \
  template void Hdf5File::write_rows(const std::string&, std::size_t, std::span<const T>); \
  template void Hdf5File::write_collectively(const std::string&, std::span<const Run>,     \
                                             std::span<const T>);                          \
  template std::vector<T> Hdf5File::read_rows(const std::string&, std::size_t, std::size_t) const

STARSEM_TABLES_OF(char);
STARSEM_TABLES_OF(std::int32_t);
STARSEM_TABLES_OF(std::int64_t);
STARSEM_TABLES_OF(float);
STARSEM_TABLES_OF(double);

}  // namespace starsem::io
