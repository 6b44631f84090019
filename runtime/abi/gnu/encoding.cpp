// The encoding functions of libobjc2 and of GCC's runtime. The two agree on the flags and on
// objc_struct_layout. GCC's return sizes as `int`, which every size within our limit fits.
#include "model/encoding.h"

#include "base/memory.h"

#include <objc/encoding.h>

#include <climits>

namespace miniobjc {
namespace {

[[noreturn]] void refuse(const char *text, const char *reason) {
  fatal("the type encoding \"%.120s\" %s", text, reason);
}

// Aborts at a flaw of `intolerable` or worse.
inline Type parseOrAbort(const char *text, Flaw intolerable = Flaw::TooLarge) {
  const Type type = parseType(!text || !*text ? "v" : *text == '"' ? skipName(text) : text);
  if (type.flaw >= intolerable) [[unlikely]]
    refuse(text, describe(type.flaw));
  return type;
}

// A layout holds the state of a MemberCursor from just before the current member: `type` is its
// place and `record_size` its bits. `prev_type` is null until the walk starts.
MemberCursor cursorOf(const objc_struct_layout &layout) {
  return {layout.type, *layout.original_type == _C_UNION_B ? _C_UNION_E : _C_STRUCT_E,
          layout.record_size};
}

template <class T> void setIfWanted(T *output, std::type_identity_t<T> value) {
  if (output)
    *output = value;
}

} // namespace
} // namespace miniobjc

using namespace miniobjc;

size_t objc_sizeof_type(const char *type) { return parseOrAbort(type).size; }

size_t objc_alignof_type(const char *type) { return parseOrAbort(type).alignment; }

size_t objc_aligned_size(const char *type) {
  const Type parsed = parseOrAbort(type);
  return roundUp(parsed.size, parsed.alignment);
}

size_t objc_promoted_size(const char *type) {
  return roundUp(objc_sizeof_type(type), sizeof(void *));
}

const char *objc_skip_type_qualifiers(const char *type) {
  return type ? skipQualifiers(type) : nullptr;
}

const char *objc_skip_typespec(const char *type) {
  return type && *type ? parseOrAbort(type, Flaw::Malformed).end : type;
}

const char *objc_skip_offset(const char *type) { return type ? skipOffset(type) : nullptr; }

const char *objc_skip_argspec(const char *type) {
  return objc_skip_offset(objc_skip_typespec(type));
}

unsigned objc_get_type_qualifiers(const char *type) {
  constexpr std::pair<char, unsigned> meanings[] = {
      {_C_CONST, _F_CONST},   {_C_IN, _F_IN},
      {_C_OUT, _F_OUT},       {_C_INOUT, _F_INOUT},
      {_C_BYCOPY, _F_BYCOPY}, {_C_BYREF, _F_BYREF},
      {_C_ONEWAY, _F_ONEWAY}, {_C_GCINVISIBLE, _F_GCINVISIBLE}};
  unsigned flags = 0;
  for (const char *end = objc_skip_type_qualifiers(type); type != end; ++type)
    for (const auto &[code, flag] : meanings)
      flags |= *type == code ? flag : 0;
  return flags;
}

unsigned method_get_number_of_arguments(objc_method *method) {
  return method_getNumberOfArguments(method);
}

void objc_layout_structure(const char *type, objc_struct_layout *layout) {
  const Type record = parseOrAbort(type);
  if (!record.isRecord())
    refuse(record.start, "is not of a struct or union");
  if (record.size > UINT_MAX / CHAR_BIT)
    refuse(type, "is of 512 MiB or more, too large for objc_layout_structure");
  *layout = {record.code, record.inner, nullptr, 0, 0};
}

BOOL objc_layout_structure_next_member(objc_struct_layout *layout) {
  MemberCursor cursor = cursorOf(*layout);
  if (Member current; layout->prev_type)
    cursor.next(current);
  layout->prev_type = layout->type = cursor.at;
  layout->record_size = static_cast<unsigned>(cursor.bits);
  return cursor.at && *cursor.at != cursor.closer;
}

void objc_layout_structure_get_info(objc_struct_layout *layout, unsigned *offset,
                                    unsigned *alignment, const char **type) {
  Member member;
  cursorOf(*layout).next(member);
  setIfWanted(offset, static_cast<unsigned>(member.offset()));
  setIfWanted(alignment, member.type.alignment);
  setIfWanted(type, member.type.start);
}

void objc_layout_finish_structure(objc_struct_layout *layout, unsigned *size, unsigned *alignment) {
  const Type record = parseType(layout->original_type);
  setIfWanted(size, record.size);
  setIfWanted(alignment, record.alignment);
}
