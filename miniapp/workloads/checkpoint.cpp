#include "miniapp/workloads/checkpoint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "miniapp/workloads/table_file.hpp"
#include "starsem/error.hpp"

namespace starsem::workloads {
namespace {

using io::Hdf5File;

constexpr int checkpoint_format = 1;
constexpr std::size_t numbers_per_chunk = 16000;

class Writer : public runtime::Archive {
 public:
  Writer(Hdf5File& file, std::int64_t steps_done) : file_(file), steps_done_(steps_done) {}

  bool is_saving() const override { return true; }

  /// The first rank that has rows of a table makes it.
  void exchange(runtime::Table& table) override {
    for (const auto& [first_row, piece] : table.pieces) {
      if (std::ranges::all_of(piece, [](double x) { return std::isfinite(x); })) continue;
      throw NumericalError(fmt::format(
          "the {} is not finite after {} steps; check time.dt and the sizes of the sources",
          table.name.substr(table.name.find('_') + 1), steps_done_));
    }
    if (names_.insert(table.name).second) {
      const auto create =
          table.is_single ? &Hdf5File::create_table<float> : &Hdf5File::create_table<double>;
      (file_.*create)(table.name, table.rows, table.columns, 1 + numbers_per_chunk / table.columns);
    }
    write_pieces(file_, table);
  }

  void exchange(const std::string& name, std::int64_t& number) override {
    file_.set_attribute(name, number);
  }

 private:
  Hdf5File& file_;
  std::int64_t steps_done_;
  std::vector<std::string> found_ = file_.table_names();
  std::set<std::string> names_{found_.begin(), found_.end()};
};

class Reader : public runtime::Archive {
 public:
  explicit Reader(const Hdf5File& file) : file_(file) {}

  bool is_saving() const override { return false; }

  /// Each read checks whole chunks, so pieces that lie close together are read at once.
  void exchange(runtime::Table& table) override {
    if (file_.shape(table.name) != std::array{table.rows, table.columns})
      throw std::runtime_error(fmt::format("The table '{}' has another size", table.name));
    std::size_t first = 0;
    std::vector<double> rows;
    for (auto& [row, piece] : table.pieces) {
      if ((row - first) * table.columns + piece.size() > rows.size()) {
        first = row;
        const std::size_t count = std::max(piece.size(), numbers_per_chunk) / table.columns;
        rows = file_.read_rows<double>(table.name, first, std::min(count, table.rows - first));
      }
      std::copy_n(&rows[(row - first) * table.columns], piece.size(), piece.begin());
    }
  }

  void exchange(const std::string& name, std::int64_t& number) override {
    number = file_.find_attribute(name).value_or(number);
  }

 private:
  const Hdf5File& file_;
};

template <class T>
void write_list(Hdf5File& file, const std::string& name, std::span<const T> items) {
  file.create_table<T>(name, items.size(), 1, numbers_per_chunk);
  file.write_rows(name, 0, items);
}

void write_label(Hdf5File& file, const CheckpointLabel& label, const Stepper& stepper) {
  file.set_attribute("format", checkpoint_format);
  file.set_attribute("steps_done", stepper.steps_done);
  file.set_attribute("pass", stepper.pass);
  file.set_attribute("data_digest", label.data_digest);
  if (label.input_digest) file.set_attribute("input_digest", *label.input_digest);
  file.set_attribute("attempt", label.attempt);
  write_list<char>(file, "command", label.command);
  write_list<char>(file, "case", label.case_text);
  write_list<double>(file, "dt", {&label.dt, 1});
}

template <class Read>
auto read_intact(const io::Path& path, const Read& read) {
  try {
    const Hdf5File file(path, Hdf5File::Mode::read);
    if (file.attribute("format") <= checkpoint_format) return read(file);
  } catch (const std::runtime_error& error) {
    throw InputError(
        fmt::format("{}. The checkpoint is cut short or damaged; put back a whole copy, "
                    "or start again with --overwrite",
                    error.what()));
  }
  throw InputError(path.string() + ": its format is that of a later StarSEM; upgrade");
}

}  // namespace

void write_checkpoint(const runtime::World& world, const io::Path& file,
                      const CheckpointLabel& label, Stepper& stepper) {
  stepper.prepare_exchange();
  runtime::Graph::wait();
  world.in_turn([&] {
    try {
      Hdf5File draft(io::draft_of(file),
                     world.is_root() ? Hdf5File::Mode::create : Hdf5File::Mode::modify);
      if (world.is_root()) write_label(draft, label, stepper);
      Writer writer(draft, stepper.steps_done);
      stepper.exchange_with(writer);
      draft.flush();
      io::sync_to_disk(io::draft_of(file));
    } catch (const std::runtime_error& error) {
      std::error_code ignored;
      std::filesystem::remove(io::draft_of(file), ignored);
      if (dynamic_cast<const NumericalError*>(&error) != nullptr) throw;
      throw std::runtime_error(fmt::format(
          "{}. No checkpoint was written; any earlier one is intact, for --resume", error.what()));
    }
  });
  world.on_root([&] { io::publish_draft(file); });
}

CheckpointLabel read_checkpoint_label(const io::Path& file) {
  return read_intact(file, [](const Hdf5File& opened) {
    const auto text = [&](const std::string& name) {
      const std::vector<char> letters = opened.read_rows<char>(name, 0, opened.shape(name)[0]);
      return std::string(letters.begin(), letters.end());
    };
    return CheckpointLabel{text("command"),
                           opened.find_attribute("input_digest"),
                           text("case"),
                           opened.attribute("data_digest"),
                           opened.read_rows<double>("dt", 0, 1)[0],
                           opened.find_attribute("attempt").value_or(0)};
  });
}

void read_checkpoint(const runtime::World& world, const io::Path& file, Stepper& stepper) {
  const auto read = [&](const auto& part) { world.together([&] { read_intact(file, part); }); };
  read([&](const Hdf5File& opened) {
    stepper.steps_done = opened.attribute("steps_done");
    stepper.pass = opened.find_attribute("pass").value_or(0);
  });
  stepper.prepare_exchange();
  read([&](const Hdf5File& opened) {
    Reader reader(opened);
    stepper.exchange_with(reader);
  });
}

}  // namespace starsem::workloads
