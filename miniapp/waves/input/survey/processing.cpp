// The table [data], the windows, and the origin time.
#include <sstream>

#include "miniapp/io/traces/dates.hpp"
#include "miniapp/waves/input/sections.hpp"

namespace starsem::io {

void read_origin_time(const Section& section, Reading& input) {
  const std::optional<Entry> entry = section.find("origin_time");
  if (!entry) return;
  std::ostringstream text;
  entry->is_text() ? text << entry->text() : text << section.table()["origin_time"];
  const std::optional<double> date = parse_date(text.str());
  if (!date || std::abs(*date) > 7e9)
    entry->refuse("must be a date and a time in UTC, such as 2009-08-24T00:20:03.5Z");
  input.time.date = *date;
}

void read_data(const Entry& entry, Reading& input) {
  const Section section(entry, {"quantity", "band", "select", "scale"});
  waves::Processing& processing = input.processing;
  if (const auto quantity = section.find("quantity"))
    processing.quantity = static_cast<Quantity>(quantity->choice(quantity_names));
  if (const auto band = section.find("band")) {
    const std::vector<Entry> corners = band->list(2);
    processing.band = {corners[0].number(), corners[1].positive()};
    if (processing.band->low < 0 || processing.band->low >= processing.band->high)
      band->refuse("put the lower frequency first, or 0 for a low-pass filter");
  }
  if (const auto select = section.find("select")) processing.select = select->text();
  if (const auto scale = section.find("scale")) {
    processing.scale = scale->number();
    if (processing.scale == 0) scale->refuse("must not be 0");
  }
}

int read_component(const Entry& entry, bool is_of_data) {
  Words names{"X", "Y", "Z", "E", "N"};
  if (is_of_data) names.insert(names.end(), {"P", "R", "T"});
  return std::array{0, 1, 2, 0, 1, 3, 4, 5}[entry.choice(names)];
}

void read_windows(const Entry& list, Reading& input) {
  std::map<std::string, std::size_t> receivers;
  for (const waves::Receiver& receiver : input.problem.receivers)
    receivers.emplace(receiver.name, receivers.size());
  for (const Entry& entry : list.list()) {
    const Section section(entry, {"range", "taper", "receiver", "components"});
    const std::vector<Entry> range = section["range"].list(2);
    waves::WindowRule rule{
        {range[0].number(), range[1].number(), section.get("taper", 0.1).number()},
        {},
        {},
        entry.place()};
    if (rule.window.first >= rule.window.last)
      section["range"].refuse("put the earlier time first");
    if (rule.window.taper < 0 || rule.window.taper > 0.5)
      section["taper"].refuse("must be from 0 to 0.5");
    if (const std::optional<Entry> name = section.find("receiver")) {
      if (!receivers.contains(name->text()))
        name->refuse("the case has no receiver " + name->text());
      rule.receiver = receivers[name->text()];
    }
    for (const Entry& component :
         section.get("components", toml::array{"X", "Y", "Z", "P"}).list()) {
      rule.components.insert(read_component(component, /*is_of_data=*/true));
    }
    input.processing.windows.push_back(rule);
  }
}

}  // namespace starsem::io
