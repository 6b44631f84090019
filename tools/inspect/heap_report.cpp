#include "heap_report.h"

#include "report.h"

#include <cerrno>
#include <cinttypes>
#include <unistd.h>

namespace miniobjc {
namespace {

using Row = Census::Row;

bool isLarger(const Row &one, const Row &other) {
  const auto weight = [](const Row &row) {
    return std::tie(row.usage.live_bytes, row.usage.peak_bytes, row.usage.total_bytes, row.placed);
  };
  return weight(one) != weight(other) ? weight(one) > weight(other)
                                      : strcmp(one.name, other.name) < 0;
}

uint64_t placedObjects(const Census &census) {
  uint64_t count = 0;
  for (const Row &row : census.rows)
    count += row.placed;
  return count;
}

String cells(uint64_t objects, uint64_t bytes) {
  return format("%9" PRIu64 " %11" PRIu64 "  ", objects, bytes);
}

String table(const Census &census) {
  String text = format("heap of %s, process %d\n", printable(program_invocation_short_name).c_str(),
                       getpid());
  if (!census.births())
    return text + "The runtime allocated no objects.\n";

  String rows, placedRows;
  miniobjc_heap_usage all{};
  for (const auto &[name, usage, placed] : census.rows) {
    if (placed)
      placedRows += format("%9" PRIu64 "  %s\n", placed, printable(name).c_str());
    if (usage.total_objects)
      rows += cells(usage.live_objects, usage.live_bytes) +
              cells(usage.peak_objects, usage.peak_bytes) +
              cells(usage.total_objects, usage.total_bytes) + printable(name) + '\n';
    all.live_objects += usage.live_objects;
    all.live_bytes += usage.live_bytes;
    all.total_objects += usage.total_objects;
    all.total_bytes += usage.total_bytes;
  }
  if (!rows.empty()) {
    for (const char *heading : {"live", "peak", "total"})
      text += format("%9s %11s  ", heading, "bytes");
    // The classes' peaks came at different times, so they have no sum.
    text += "class\n" + rows + cells(all.live_objects, all.live_bytes) +
            format("%9s %11s  ", "-", "-") + cells(all.total_objects, all.total_bytes) + "(all)\n";
  }
  if (!placedRows.empty())
    text += placedObjectsNote(census) + "    total  class\n" + placedRows;
  return text;
}

String member(const char *name, uint64_t value) { return format(",\"%s\":%" PRIu64, name, value); }

void separate(String &text) {
  if (text.back() != '[')
    text += ',';
}

// One line, so that the reports of several processes can share a file.
String json(const Census &census) {
  String text = "{\"program\":" + quoted(program_invocation_short_name) + member("pid", getpid()) +
                member("untracked_objects", placedObjects(census));
  if (String note = placedObjectsNote(census); !note.empty()) {
    note.pop_back();
    std::ranges::replace(note, '\n', ' ');
    text += ",\"note\":" + quoted(note);
  }
  text += ",\"classes\":[";
  for (const auto &[name, usage, placed] : census.rows) {
    separate(text);
    text += "{\"class\":" + quoted(name) + member("live_objects", usage.live_objects) +
            member("live_bytes", usage.live_bytes) + member("peak_objects", usage.peak_objects) +
            member("peak_bytes", usage.peak_bytes) + member("total_objects", usage.total_objects) +
            member("total_bytes", usage.total_bytes) + member("untracked_objects", placed) + '}';
  }
  if (census.sites.empty())
    return text + "]}\n";

  text += "],\"stacks\":[";
  Symbols symbols;
  for (const Site &site : census.sites) {
    separate(text);
    text += "{\"class\":" + quoted(site.tally->name) + member("live_objects", site.liveObjects) +
            member("live_bytes", site.liveBytes) + member("total_objects", site.totalObjects) +
            member("total_bytes", site.totalBytes) + ",\"frames\":[";
    for (const uintptr_t address : backwards(site.stack)) {
      separate(text);
      text += quoted(symbols.nameOf(address));
    }
    text += "]}";
  }
  return text + "]}\n";
}

// The format has no escape for its separator.
String foldedFrame(String name) {
  std::ranges::replace(name, ';', ':');
  return name;
}

// Two calls from one function are different sites and the same line.
String folded(const Census &census, uint64_t Site::*weight) {
  Symbols symbols;
  Vector<std::pair<String, uint64_t>> lines;
  for (const Site &site : census.sites) {
    if (!(site.*weight))
      continue;
    String line;
    for (const uintptr_t address : backwards(site.stack))
      line += foldedFrame(symbols.nameOf(address)) + ';';
    lines.emplace_back(line + foldedFrame(printable(site.tally->name)), site.*weight);
  }
  std::ranges::sort(lines);
  String text;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (const auto next = line + 1; next != lines.end() && next->first == line->first)
      next->second += line->second;
    else
      text += line->first + format(" %" PRIu64 "\n", line->second);
  }
  return text;
}

} // namespace

String placedObjectsNote(const Census &census) {
  const uint64_t count = placedObjects(census);
  if (!count)
    return {};
  return format("%" PRIu64 " object%s allocated behind the runtime's back, by the program or its "
                "Foundation.\nThe runtime sees such objects get their class, but not their size or "
                "their death.\n",
                count, count == 1 ? " was" : "s were");
}

String describeCensus(Census census, miniobjc_heap_format style) {
  std::ranges::sort(census.rows, isLarger);
  if (style == MINIOBJC_HEAP_TABLE)
    return table(census);
  if (style == MINIOBJC_HEAP_JSON)
    return json(census);
  return folded(census, style == MINIOBJC_HEAP_STACKS ? &Site::totalBytes : &Site::liveBytes);
}

} // namespace miniobjc
