#pragma once

#include "miniapp/io/folder/output_folder.hpp"
#include "miniapp/waves/input/case.hpp"
#include "miniapp/waves/output/point_file.hpp"
#include "miniapp/waves/stepping/frame.hpp"

namespace starsem::io {

/// The snapshots of the volume and of the surface, each in one file. Those are drafts until the run
/// has ended. All ranks make the same calls.
class SnapshotFiles {
 public:
  /// A run that resumes after some steps goes on in the drafts that are there. Throws InputError
  /// unless they are of its `attempt` (see CheckpointLabel), and have the frames of those steps.
  SnapshotFiles(const OutputFolder& folder, const waves::Domain& domain,
                const SnapshotSettings& settings, const TimeAxis& axis, std::int64_t attempt,
                std::int64_t steps_done);

  /// One for each file. They refer to this.
  std::vector<waves::Movie> movies();
  /// Where an index is among the staged results, its draft is published with them.
  void write_indices(const OutputFolder& staged) const;

 private:
  struct Series {
    Path path;
    std::int64_t every;
    PointFile file;
    std::vector<PointFile::Frame> frames{};
    std::int64_t next_step = 0;  ///< that of the first frame that is not written
    /// Of a surface: for each patch, where its element's points are among the movie's nodes.
    std::vector<std::vector<LocalId>> places{};
  };

  void choose_nodes(Series& series, waves::Movie& movie) const;
  void write(Series& series, const waves::Frame& frame) const;
  void secure(const Series& series) const;

  const waves::Domain& domain_;
  std::set<Field> fields_;
  PointFile::Columns columns_;
  std::vector<int> channels_;  ///< of the columns' components
  std::vector<Series> series_;
};

}  // namespace starsem::io
