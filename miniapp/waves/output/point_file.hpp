#pragma once

#include "miniapp/io/files/hdf5.hpp"
#include "miniapp/waves/domain/domain.hpp"
#include "miniapp/waves/output/element_slots.hpp"

namespace starsem::io {

/// An HDF5 file with a row for each point of each element, or of each free face, and an XDMF index
/// for ParaView. All ranks make the same calls.
class PointFile {
 public:
  enum class Extent : std::uint8_t { volume, surface };

  struct Column {
    std::string name;
    int components = 1;
  };
  using Columns = std::vector<Column>;

  /// The numbers of all the columns, point after point, for a whole element. Several threads call
  /// it.
  using Values = std::function<std::vector<double>(const ElementSlot&)>;
  /// The same, for only the points_of() the patch that has that place among the slots().
  using Rows = std::function<std::vector<double>(std::size_t)>;

  /// One time of a series, whose datasets' names end in the suffix.
  struct Frame {
    double time;
    std::string suffix;
  };

  /// A surface is that of the `boundaries`, or by default of the free ones.
  PointFile(const waves::Domain& domain, Extent extent, Path path,
            const std::set<int>& boundaries = {});

  bool is_empty() const { return patches_ == 0; }
  /// This rank's patches: elements, or their faces.
  const std::vector<ElementSlot>& slots() const { return own_; }
  /// Those of the element's points that a patch has, in the order of their rows.
  std::vector<int> points_of(const ElementSlot& slot) const;

  /// With the mesh, the model, and room for the columns: in FP32 for each frame, or else once in
  /// FP64.
  void create(const Columns& columns, const std::vector<Frame>& frames = {}) const;
  void write(const Columns& columns, const Values& values) const;
  void write_rows(const Columns& columns, const Rows& rows, const std::string& suffix) const;
  /// A surface's rows follow the blocks. So a file that grows notes which face each patch is, and a
  /// run that resumes in other blocks then takes over its order.
  void note_faces() const;
  void follow_noted_faces();
  /// For the file under its final name.
  std::string index(const Path& name, const Columns& columns,
                    const std::vector<Frame>& frames = {}) const;

 private:
  void write_cells() const;
  mesh::GlobalId face_number(const ElementSlot& slot) const;

  const waves::Domain& domain_;
  Path path_;
  std::size_t corners_, patch_points_, patch_cells_;
  std::size_t patches_ = 0;
  std::vector<ElementSlot> own_;
};

}  // namespace starsem::io
