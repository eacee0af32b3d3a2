// How arrays go into a file and come back, in an order that does not depend on the blocks.
#pragma once

#include <bit>
#include <map>
#include <string>

#include "miniapp/runtime/graph/graph.hpp"

namespace starsem::runtime {

/// A table for the whole mesh, of which this rank has some rows.
struct Table {
  std::string name;
  std::size_t rows, columns;
  bool is_single = false;                               ///< FP32 holds its numbers exactly
  std::map<std::size_t, std::vector<double>> pieces{};  ///< by their first rows
  bool is_optional = false;  ///< restoring from a file without it leaves the pieces as they are
};

/// Saves or restores, so that one list of a run's state serves both ways. Each rank goes at its own
/// pace, so whoever has one must not communicate.
class Archive {
 public:
  virtual ~Archive() = default;
  virtual bool is_saving() const = 0;
  /// Restoring fills the pieces that the table comes with.
  virtual void exchange(Table& table) = 0;
  /// Restoring leaves the number as it is if the file has none of that name.
  virtual void exchange(const std::string& name, std::int64_t& number) = 0;
  void exchange_real(const std::string& name, double& number) {
    auto bits = std::bit_cast<std::int64_t>(number);
    exchange(name, bits);
    number = std::bit_cast<double>(bits);
  }
};

/// What an array has an item for, such as the nodes of a block, and where it is kept.
struct Extent {
  /// Gets some consecutive rows: for each of their items, its place in the array or −1.
  using Visit = std::function<void(std::size_t first_row, std::span<const std::int64_t> items)>;

  std::size_t size;
  Place place;
  std::size_t owner = 0;  ///< tells apart the arrays of one name; see FieldSet::find()
  // An array that goes into checkpoints needs these:
  const char* prefix = "";  ///< of its table's name
  std::size_t rows = 0;
  std::size_t depth = 1;  ///< items in a row
  std::function<void(const Visit&)> for_each{};
  bool is_optional = false;  ///< see Table

  /// The same for an array that is needed, and else of size 0.
  Extent only_if(bool is_needed) const {
    Extent extent = *this;
    extent.size = is_needed ? size : 0;
    return extent;
  }
};

/// Exchanges the numbers of an array in host memory, which has equally many for each item.
void exchange(Archive& archive, const std::string& name, const Extent& extent,
              std::span<double> numbers, bool is_single = false);

}  // namespace starsem::runtime
