#include "miniapp/workloads/checkpoint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "miniapp/io/parallel/shared_tables.hpp"
#include "starsem/error.hpp"

namespace starsem::workloads {
namespace {

using io::Hdf5File;

constexpr int checkpoint_format = 2;
constexpr std::size_t numbers_per_chunk = 16000;

/// Every rank has the same ones.
using Attributes = std::map<std::string, std::int64_t>;

class Writer : public runtime::Archive {
 public:
  Writer(const io::RowSink& sink, std::int64_t steps_done, Attributes& attributes)
      : sink_(sink), steps_done_(steps_done), attributes_(attributes) {}

  bool is_saving() const override { return true; }

  void exchange(runtime::Table& table) override {
    using Type = io::TableLayout::Type;
    const io::TableLayout layout{table.name, table.rows, table.columns,
                                 table.is_single ? Type::fp32 : Type::fp64,
                                 1 + numbers_per_chunk / table.columns};
    sink_(layout, 0, {});
    for (const auto& [first_row, piece] : table.pieces) {
      if (!std::ranges::all_of(piece, [](double x) { return std::isfinite(x); })) {
        throw NumericalError(fmt::format(
            "the {} is not finite after {} steps; check time.dt and the sizes of the sources",
            table.name.substr(table.name.find('_') + 1), steps_done_));
      }
      sink_(layout, first_row, piece);
    }
  }

  void exchange(const std::string& name, std::int64_t& number) override {
    attributes_[name] = number;
  }

 private:
  const io::RowSink& sink_;
  std::int64_t steps_done_;
  Attributes& attributes_;
};

class Reader : public runtime::Archive {
 public:
  explicit Reader(const Hdf5File& file) : file_(file) {}

  bool is_saving() const override { return false; }

  /// Each read checks whole chunks, so pieces that lie close together are read at once.
  void exchange(runtime::Table& table) override {
    if (table.is_optional && !file_.has(table.name)) return;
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

void write_draft(const runtime::World& world, const io::Path& draft, const CheckpointLabel& label,
                 Stepper& stepper) {
  world.on_root([&] {
    Hdf5File file(draft, Hdf5File::Mode::create);
    write_label(file, label, stepper);
    file.flush();
  });
  Attributes attributes;
  io::write_tables(world, draft, [&](const io::RowSink& sink) {
    Writer writer(sink, stepper.steps_done, attributes);
    stepper.exchange_with(writer);
  });
  world.on_root([&] {
    Hdf5File file(draft, Hdf5File::Mode::modify);
    for (const auto& [name, number] : attributes) file.set_attribute(name, number);
    file.flush();
  });
  world.together([&] { io::sync_to_disk(draft); });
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
  try {
    write_draft(world, io::draft_of(file), label, stepper);
  } catch (const std::runtime_error& error) {
    world.on_root([&] {
      std::error_code ignored;
      std::filesystem::remove(io::draft_of(file), ignored);
      if (dynamic_cast<const NumericalError*>(&error) != nullptr) throw;
      throw std::runtime_error(fmt::format(
          "{}. No checkpoint was written; any earlier one is intact, for --resume", error.what()));
    });
  }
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
