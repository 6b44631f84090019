#include "layout.h"

#include "report.h"

#include <bit>
#include <numeric>

namespace miniobjc {
namespace {

constexpr size_t rowBytes = 8;

// An ivar, or bit-fields that share their bytes.
struct Field {
  String names, type;
  size_t offset, size, alignment;
};

// What one class adds to an instance, after the isa.
struct Part {
  const ClassPair *pair;
  Vector<Field> fields;
};

String typeName(std::string_view encoding) {
  constexpr std::string_view codes = "cCsSiIlLqQfdDB*@#:";
  constexpr std::array names{"char",        "unsigned char",
                             "short",       "unsigned short",
                             "int",         "unsigned",
                             "long",        "unsigned long",
                             "long",        "unsigned long",
                             "float",       "double",
                             "long double", "bool",
                             "char *",      "id",
                             "Class",       "SEL"};
  if (encoding.size() == 1 && codes.find(encoding[0]) != codes.npos)
    return names[codes.find(encoding[0])];
  if (encoding.starts_with("@?"))
    return "block";
  if (encoding.starts_with("@\""))
    return printable(encoding.substr(2, encoding.size() - 3)) + " *";
  if (encoding.starts_with('{') || encoding.starts_with('('))
    return (encoding[0] == '{' ? "struct " : "union ") +
           printable(encoding.substr(1, encoding.find_first_of("=})") - 1));
  return encoding.starts_with('b')   ? "bit-field"
         : encoding.starts_with('^') ? "pointer"
         : encoding.starts_with('[') ? "array"
                                     : printable(encoding);
}

Part partOf(const ClassPair &pair) {
  // By offset, and then in the order of declaration.
  Vector<std::tuple<uint32_t, size_t, const objc_ivar *>> ivars;
  for (const Unique<objc_ivar> &ivar : pair.ivars)
    if (ivar->offset >= sizeof(objc_object))
      ivars.emplace_back(ivar->offset, ivars.size(), ivar.get());
  std::ranges::sort(ivars);

  Part part{&pair, {}};
  for (const auto &[start, index, ivar] : ivars) {
    const String name = ivar->name.empty() ? "(unnamed)" : printable(ivar->name);
    // A bit-field claims the size of its type, though it ends with the unit that it starts in.
    const size_t alignment = std::max(ivar->alignment, 1U), offset = start;
    const size_t end = std::min<size_t>(
        offset % alignment ? roundUp(offset, alignment) : offset + ivar->size, pair.usedSize);
    const String type = typeName(ivar->types);
    if (Field *last = part.fields.empty() ? nullptr : &part.fields.back();
        last && offset < last->offset + last->size) {
      if (offset == last->offset || type == last->type) {
        last->names += ", " + name;
        last->size = std::max(last->size, end - last->offset);
        continue;
      }
      last->size = offset - last->offset;
    }
    part.fields.push_back(
        {name, type, offset, std::max(end, offset) - offset, std::gcd(alignment, offset)});
  }
  return part;
}

// One row for each eight bytes, with the middle of a long run left out.
String drawRun(size_t offset, size_t size, char ink, const String &label) {
  String text;
  const size_t end = offset + size, first = offset / rowBytes * rowBytes;
  for (size_t row = first; row == first || row < end; row += rowBytes) {
    if (row == first + rowBytes && end - row > 2 * rowBytes) {
      text += format("%8s  :%s:\n", "", String(rowBytes, ink).c_str());
      row = (end - 1) / rowBytes * rowBytes;
    }
    String bar;
    for (size_t at = row; at < row + rowBytes; ++at)
      bar += at >= offset && at < end ? ink : ' ';
    text += row == first
                ? format("%8zu  |%s|  %5zu  %s\n", offset, bar.c_str(), size, label.c_str())
                : format("%8s  |%s|\n", "", bar.c_str());
  }
  return text;
}

size_t endAfter(size_t start, const Vector<Field> &fields) {
  for (const Field &field : fields)
    start = roundUp(start, field.alignment) + field.size;
  return start;
}

// At each step: the field that needs the least padding, and of those the most aligned.
Vector<Field> packed(size_t start, const Vector<Field> &fields) {
  std::array<Vector<const Field *>, 32> byAlignment;
  for (const Field &field : backwards(fields))
    byAlignment[std::countr_zero(field.alignment)].push_back(&field);
  Vector<Field> order;
  while (order.size() < fields.size()) {
    Vector<const Field *> *best = nullptr;
    for (Vector<const Field *> &group : byAlignment)
      if (!group.empty() && (!best || roundUp(start, group.back()->alignment) <=
                                          roundUp(start, best->back()->alignment)))
        best = &group;
    order.push_back(*best->back());
    best->pop_back();
    start = roundUp(start, order.back().alignment) + order.back().size;
  }
  return order;
}

String sizes(size_t used) {
  return format("%zu used, %zu instance size, %zu allocated", used, roundUp(used, 8),
                roundUp(used, objectAlignment));
}

// Each class's ivars stay with their class.
String adviseOrder(const Vector<Part> &parts) {
  String orders;
  size_t end = sizeof(objc_object), actualEnd = end;
  for (const auto &[pair, fields] : parts) {
    // Space that no ivar accounts for has to stay.
    const size_t unexplained =
        pair->usedSize - std::min<size_t>(endAfter(actualEnd, fields), pair->usedSize);
    const Vector<Field> order = packed(end, fields);
    if (endAfter(end, order) < endAfter(end, fields)) {
      orders += "  " + printable(pair->name) + ':';
      for (const Field &field : order)
        orders += (&field == order.data() ? " " : ", ") + field.names;
      orders += '\n';
    }
    end = std::min(endAfter(end, order), endAfter(end, fields)) + unexplained;
    actualEnd = pair->usedSize;
  }
  return end < actualEnd && !orders.empty()
             ? "A better ivar order would give " + sizes(end) + ":\n" + orders
             : "No better ivar order was found.\n";
}

} // namespace

String describeLayout(Class cls) {
  core().realized(cls);
  const CoreGuard guard(core().classesLock);
  String text = "layout of";
  Vector<Part> parts;
  for (Class each = cls; each; each = each->superclass) {
    text += (each == cls ? " " : " : ") + printable(nameOf(each));
    parts.push_back(partOf(pairOf(each)));
  }
  std::ranges::reverse(parts);

  const bool packs = cls->has(ClassFlag::PackedIsa);
  text += "\n  offset   01234567    size\n" +
          drawRun(0, sizeof(objc_object), '#', packs ? "isa (packed)" : "isa (raw)");
  size_t end = sizeof(objc_object);
  const auto fillTo = [&](size_t offset, char ink, const char *label) {
    if (offset > end)
      text += drawRun(end, offset - end, ink, label);
    end = std::max(end, offset);
  };
  for (const auto &[pair, fields] : parts)
    for (const Field &field : fields) {
      fillTo(field.offset, '.', "padding");
      const String from = pair == &pairOf(cls) ? "" : ", from " + printable(pair->name);
      text += drawRun(field.offset, field.size, '#', field.names + " (" + field.type + from + ')');
      end = std::max(end, field.offset + field.size);
    }
  fillTo(instanceSizeOf(cls), '.', "padding");
  fillTo(roundUp(end, objectAlignment), '-', "rounding to a multiple of 16");

  text += sizes(pairOf(cls).usedSize) + '\n';
  if (!packs)
    text += format("The runtime puts a header of %zu bytes before the instances it allocates.\n",
                   sizeof(Header));
  return text + adviseOrder(parts);
}

} // namespace miniobjc
