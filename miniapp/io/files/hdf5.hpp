// The little of HDF5 that StarSEM needs: tables of numbers, groups, and attributes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "miniapp/io/files/files.hpp"
#include "miniapp/runtime/comm/world.hpp"

namespace starsem::io {

/// By its first bytes alone.
bool is_hdf5(const Path& path);

/// Every failure throws an error that names the file. T is char, std::int32_t, std::int64_t,
/// float or double. Threads may use different files at once, and then take turns.
class Hdf5File {
 public:
  enum class Mode : std::uint8_t {
    create,  ///< with checksums on its structure; a kill while it is open leaves it unreadable
    create_plain,  ///< without; writing to the tables that it has is then safe from that
    modify,
    read
  };

  /// Some consecutive rows.
  struct Run {
    std::size_t first, count;
  };

  using Attributes = std::vector<std::pair<const char*, std::variant<std::int64_t, double>>>;

  Hdf5File(Path path, Mode mode);
  /// All ranks open it at once, by MPI-IO, to write to the tables that it has.
  Hdf5File(Path path, const runtime::World& world);
  ~Hdf5File();
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;

  void set_attribute(const std::string& name, std::int64_t value);
  void set_real_attribute(const std::string& name, double value);
  void set_text_attribute(const std::string& name, const std::string& value);
  std::int64_t attribute(const std::string& name) const;
  std::optional<std::int64_t> find_attribute(const std::string& name) const;
  /// One of a table or a group. T is std::int64_t or double.
  template <class T>
  T attribute_of(const std::string& object, const std::string& name) const;

  /// A table of one column has one dimension. With `rows_per_chunk`, each chunk has a checksum.
  template <class T>
  void create_table(const std::string& name, std::size_t rows, std::size_t columns,
                    std::size_t rows_per_chunk = 0);

  /// Gives chunks, by their first rows, a place in the file but no contents that could be read.
  void reserve_chunks(const std::string& name, std::span<const std::size_t> first_rows);

  void create_group(const std::string& name);
  /// A group of like tables, each one column of doubles. Returns where in the file their rows
  /// start.
  std::vector<std::size_t> create_group_of_series(const std::string& name,
                                                  std::span<const std::string> tables,
                                                  std::size_t rows, const Attributes& attributes);

  std::vector<std::string> table_names(const std::string& group = "/") const;
  bool has(const std::string& name) const;
  /// Rows and columns.
  std::array<std::size_t, 2> shape(const std::string& name) const;

  template <class T>
  void write_rows(const std::string& name, std::size_t first_row, std::span<const T> values);

  /// All ranks that opened it call this at once, each with its own ascending runs, or none.
  template <class T>
  void write_collectively(const std::string& name, std::span<const Run> runs,
                          std::span<const T> values);

  template <class T>
  std::vector<T> read_rows(const std::string& name, std::size_t first_row, std::size_t rows) const;

  /// Reports what the destructor could not.
  void flush();
  /// The same, for a file that all ranks opened. Unless they call it, it stays open.
  void close();

 private:
  struct Rows;

  void write_attribute(const std::string& name, std::int64_t type, const void* value);
  std::int64_t checked(std::int64_t status) const;

  Path path_;
  bool is_shared_ = false;
  int folder_ = -1;
  std::int64_t id_ = -1;
};

}  // namespace starsem::io
