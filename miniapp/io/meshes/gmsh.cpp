#include "miniapp/io/meshes/mesh_files.hpp"
#include "miniapp/io/meshes/msh_cursor.hpp"
#include "miniapp/io/meshes/vertex_labels.hpp"

namespace starsem::io {
namespace {

using mesh::VertexId;
using Tags = std::vector<std::int64_t>;

/// Where Gmsh's nodes of a hexahedron are in a mesh::Curve.
constexpr std::array<int, 27> grid_places{0,  2,  8,  6,  18, 20, 26, 24, 1,  3,  9,  5,  11, 7,
                                          17, 15, 19, 21, 23, 25, 4,  10, 12, 14, 16, 22, 13};

struct ElementType {
  int dimension, nodes;
};

/// Gmsh's types 1 to 19: those of first and second order.
constexpr std::array<ElementType, 19> types{{{1, 2},
                                             {2, 3},
                                             {2, 4},
                                             {3, 4},
                                             {3, 8},
                                             {3, 6},
                                             {3, 5},
                                             {1, 3},
                                             {2, 6},
                                             {2, 9},
                                             {3, 10},
                                             {3, 27},
                                             {3, 18},
                                             {3, 14},
                                             {0, 1},
                                             {2, 8},
                                             {3, 20},
                                             {3, 15},
                                             {3, 13}}};

class GmshReader {
 public:
  explicit GmshReader(const Path& path) : file_(path) { listing_.origin = path.string(); }

  mesh::Listing read() {
    read_format();
    for (std::string_view word = file_.word(); !word.empty(); word = file_.word()) {
      if (!word.starts_with('$')) file_.refuse("expected a section, such as $Nodes");
      const std::string name = lower_case(word);
      if (name == "$partitionedentities")
        file_.refuse("the mesh is partitioned; save it whole, because StarSEM partitions it");
      file_.rest_of_line();
      if (name == "$physicalnames") {
        read_names();
      } else if (name == "$entities") {
        read_entities();
      } else if (name == "$nodes") {
        is_version_4_ ? read_node_blocks() : read_node_list();
      } else if (name == "$elements") {
        is_version_4_ ? read_element_blocks() : read_element_list();
      } else {
        file_.skip_section(word.substr(1));
        continue;
      }
      file_.expect("$End" + std::string(word.substr(1)));
    }
    if (listing_.cells.empty()) {
      file_.refuse(
          "there is no hexahedron; mesh with 'gmsh -3', and put the volumes in a Physical Volume");
    }
    return std::move(listing_);
  }

 private:
  void read_format() {
    if (lower_case(file_.word()) != "$meshformat")
      file_.refuse("this is no Gmsh mesh: it does not start with $MeshFormat");
    const double version = file_.number();
    is_version_4_ = version == 4.1;
    if (version != 2.2 && !is_version_4_)
      file_.refuse("only MSH 2.2 and 4.1 are read; save it with '-format msh41'");
    const bool is_binary = file_.text_integer() != 0;
    const std::int64_t size_bytes = file_.text_integer();
    file_.rest_of_line();
    file_.is_binary = is_binary;
    if (is_binary && (size_bytes != 8 || file_.integer<int>() != 1))
      file_.refuse("it is binary for another kind of machine; save it as text");
    file_.expect("$EndMeshFormat");
  }

  void read_names() {
    for (std::size_t count = file_.checked_count(file_.text_integer()); count > 0; --count) {
      const std::int64_t dimension = file_.text_integer();
      const std::int64_t tag = file_.text_integer();
      const std::string_view line = file_.rest_of_line();
      const std::size_t first = line.find('"');
      if (first == line.rfind('"')) file_.refuse("expected a name in double quotes");
      names_[{dimension, tag}] = line.substr(first + 1, line.rfind('"') - first - 1);
    }
  }

  std::size_t count() { return file_.checked_count(file_.integer<std::uint64_t>()); }

  Tags tags(std::size_t number) {
    Tags list(number);
    for (std::int64_t& tag : list) tag = file_.integer<int>();
    return list;
  }

  /// Of physical groups. Their signs say only which way an entity was listed in them.
  Tags group_tags(std::size_t number) {
    Tags list = tags(number);
    for (std::int64_t& tag : list) tag = std::abs(std::max(tag, -max_label));
    return list;
  }

  void read_entities() {
    const std::array counts{count(), count(), count(), count()};
    for (int dimension = 0; dimension < 4; ++dimension) {
      for (std::size_t i = 0; i < counts[dimension]; ++i) {
        const std::int64_t tag = file_.integer<int>();
        for (int bound = 0; bound < (dimension == 0 ? 3 : 6); ++bound) file_.number();
        groups_of_entity_[{dimension, tag}] = group_tags(count());
        if (dimension > 0) tags(count());
      }
    }
  }

  void read_node(std::int64_t label) {
    vertices_.add(file_, label, {file_.number(), file_.number(), file_.number()});
  }

  void read_node_list() {
    const std::size_t nodes = file_.checked_count(file_.text_integer());
    file_.rest_of_line();
    for (std::size_t i = 0; i < nodes; ++i) read_node(file_.integer<int>());
  }

  /// Reads the head of a section of version 4.1, and calls read_block() for each block.
  template <class ReadBlock>
  void read_blocks(const ReadBlock& read_block) {
    const std::size_t blocks = count();
    const std::size_t items = count();
    for (int bound = 0; bound < 2; ++bound) file_.integer<std::uint64_t>();
    std::size_t found = 0;
    for (std::size_t block = 0; block < blocks; ++block) found += read_block(tags(3));
    if (found != items)
      file_.refuse(fmt::format("the section counts {} items, but holds {}", items, found));
  }

  void read_node_blocks() {
    read_blocks([&](const Tags& head) {
      Tags labels(count());
      for (std::int64_t& label : labels) label = file_.integer<std::uint64_t>();
      for (const std::int64_t label : labels) {
        read_node(label);
        for (std::int64_t parameter = 0; head[2] != 0 && parameter < head[0]; ++parameter)
          file_.number();
      }
      return labels.size();
    });
  }

  ElementType checked_type(std::int64_t number) const {
    if (number < 1 || number > std::ssize(types)) {
      file_.refuse(
          fmt::format("elements of type {} are not read; set Mesh.ElementOrder to 1 or 2", number));
    }
    const ElementType type = types[number - 1];
    if (type.nodes == 20)
      file_.refuse("hexahedra of 20 nodes are not read; set Mesh.SecondOrderIncomplete = 0");
    if (type.dimension == 3 && type.nodes != 8 && type.nodes != 27) {
      file_.refuse(
          "there are tetrahedra, prisms or pyramids, and only hexahedra will do; set "
          "Mesh.SubdivisionAlgorithm = 2 in Gmsh, or recombine");
    }
    return type;
  }

  /// Version 2.2 repeats an element for each of its groups.
  template <class Label>
  void read_element(std::int64_t label, ElementType type, const Tags& groups) {
    std::vector<VertexId> nodes(type.nodes);
    for (VertexId& node : nodes) node = vertices_.find(file_, file_.integer<Label>());
    if (type.dimension == 3 && (is_version_4_ || nodes != last_cell_)) {
      if (listing_.cells.size() == mesh::max_listed_elements)
        file_.refuse(fmt::format("the limit is {} elements", mesh::max_listed_elements));
      listing_.add_cell(label, nodes, grid_places);
      last_cell_ = nodes;
    }
    for (const std::int64_t group : groups) {
      const auto named = names_.find({type.dimension, group});
      const std::string name = named != names_.end() ? named->second : std::to_string(group);
      if (type.dimension == 3)
        listing_.regions[name].push_back(static_cast<std::int32_t>(listing_.cells.size() - 1));
      if (type.dimension != 2) continue;
      // A triangle stays in its group, as a face that no hexahedron has.
      const VertexId last = nodes[type.nodes == 3 || type.nodes == 6 ? 2 : 3];
      listing_.surfaces[name].origin = listing_.origin;
      listing_.surfaces[name].quads.push_back({label, {nodes[0], nodes[1], nodes[2], last}});
    }
  }

  void read_element_list() {
    std::size_t left = file_.checked_count(file_.text_integer());
    file_.rest_of_line();
    const auto read_one = [&](std::int64_t label, std::int64_t type, std::int64_t tag_count) {
      Tags groups = group_tags(file_.checked_count(tag_count));
      groups.resize(!groups.empty() && groups[0] != 0 ? 1 : 0);
      read_element<int>(label, checked_type(type), groups);
      --left;
    };
    while (left > 0) {
      const Tags head = tags(3);
      if (!file_.is_binary) {
        read_one(head[0], head[1], head[2]);
        continue;
      }
      if (file_.checked_count(head[1]) > left)
        file_.refuse("there are more elements than the section counts");
      for (std::int64_t i = 0; i < head[1]; ++i) read_one(file_.integer<int>(), head[0], head[2]);
    }
  }

  void read_element_blocks() {
    read_blocks([&](const Tags& head) {
      const std::size_t elements = count();
      const ElementType type = checked_type(head[2]);
      const Tags& groups = groups_of_entity_[{head[0], head[1]}];
      for (std::size_t i = 0; i < elements; ++i)
        read_element<std::uint64_t>(file_.integer<std::uint64_t>(), type, groups);
      return elements;
    });
  }

  MshCursor file_;
  mesh::Listing listing_;
  VertexLabels vertices_{listing_};
  bool is_version_4_ = false;
  std::map<std::pair<std::int64_t, std::int64_t>, std::string> names_;  ///< by dimension and tag
  std::map<std::pair<std::int64_t, std::int64_t>, Tags> groups_of_entity_;
  std::vector<VertexId> last_cell_;
};

}  // namespace

mesh::Listing read_gmsh(const Path& file) { return GmshReader(file).read(); }

}  // namespace starsem::io
