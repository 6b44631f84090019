/* Type encodings: the strings that @encode gives, and that describe methods and ivars.

   Types may nest 128 levels deep and must be smaller than 2 GiB. */
#ifndef MINIOBJC_OBJC_ENCODING_H
#define MINIOBJC_OBJC_ENCODING_H

#include <objc/objc.h>

#define _C_ID '@'
#define _C_CLASS '#'
#define _C_SEL ':'
#define _C_BOOL 'B'
#define _C_CHR 'c'
#define _C_UCHR 'C'
#define _C_SHT 's'
#define _C_USHT 'S'
#define _C_INT 'i'
#define _C_UINT 'I'
#define _C_LNG 'l'
#define _C_ULNG 'L'
#define _C_LNG_LNG 'q'
#define _C_ULNG_LNG 'Q'
#define _C_INT128 't'
#define _C_UINT128 'T'
#define _C_FLT 'f'
#define _C_DBL 'd'
#define _C_LNG_DBL 'D'
#define _C_BFLD 'b'
#define _C_VOID 'v'
#define _C_UNDEF '?'
#define _C_PTR '^'
#define _C_CHARPTR '*'
#define _C_ATOM '%'
#define _C_ARY_B '['
#define _C_ARY_E ']'
#define _C_UNION_B '('
#define _C_UNION_E ')'
#define _C_STRUCT_B '{'
#define _C_STRUCT_E '}'
#define _C_VECTOR '!'
#define _C_COMPLEX 'j'

/* Qualifiers, which stand before a type. */
#define _C_ATOMIC 'A'
#define _C_CONST 'r'
#define _C_IN 'n'
#define _C_INOUT 'N'
#define _C_OUT 'o'
#define _C_BYCOPY 'O'
#define _C_BYREF 'R'
#define _C_ONEWAY 'V'
#define _C_GCINVISIBLE '|'

/* The same, as objc_get_type_qualifiers reports them. */
#define _F_CONST 0x01
#define _F_IN 0x01
#define _F_OUT 0x02
#define _F_INOUT 0x03
#define _F_BYCOPY 0x04
#define _F_BYREF 0x08
#define _F_ONEWAY 0x10
#define _F_GCINVISIBLE 0x20

/* ---- The types of a method. Argument 0 is self and argument 1 is _cmd. A malformed encoding ends
   at its last good type. ---- */

struct objc_method;

/* 0 for NULL. */
MINIOBJC_API unsigned int method_getNumberOfArguments(struct objc_method *method);
/* An older name of method_getNumberOfArguments. */
MINIOBJC_API unsigned int method_get_number_of_arguments(struct objc_method *method);
/* One type with its qualifiers, for the caller to free. NULL if there is no such type. */
MINIOBJC_API char *method_copyReturnType(struct objc_method *method);
MINIOBJC_API char *method_copyArgumentType(struct objc_method *method, unsigned int index);
/* The same, written as strncpy would write it. If there is no such type, `buffer` is zeroed. */
MINIOBJC_API void method_getReturnType(struct objc_method *method, char *buffer, size_t size);
MINIOBJC_API void method_getArgumentType(struct objc_method *method, unsigned int index,
                                         char *buffer, size_t size);

/* ---- The GNU runtimes' functions. Each reads the first type in `type`, which may start with a
   member's name in quotes. NULL and "" count as void. Their callers expect no failure, so an
   encoding that is malformed or past a limit aborts with a message that quotes it. ---- */

/* 0 for void, and for a type whose layout the encoding does not give, such as "{Opaque}". */
MINIOBJC_API size_t objc_sizeof_type(const char *type);
MINIOBJC_API size_t objc_alignof_type(const char *type);
/* The size, rounded up to the type's alignment, or to a whole word. */
MINIOBJC_API size_t objc_aligned_size(const char *type);
MINIOBJC_API size_t objc_promoted_size(const char *type);

/* What follows the qualifiers; a qualified type; a frame offset; a type and its offset. */
MINIOBJC_API const char *objc_skip_type_qualifiers(const char *type);
MINIOBJC_API const char *objc_skip_typespec(const char *type);
MINIOBJC_API const char *objc_skip_offset(const char *type);
MINIOBJC_API const char *objc_skip_argspec(const char *type);
/* The _F_ flags of the leading qualifiers. */
MINIOBJC_API unsigned objc_get_type_qualifiers(const char *type);

/* A walk over the members of a struct or union smaller than 512 MiB. The fields are private.

     struct objc_struct_layout layout;
     objc_layout_structure(@encode(struct Point), &layout);
     while (objc_layout_structure_next_member(&layout))
       objc_layout_structure_get_info(&layout, &offset, &alignment, &type); */
struct objc_struct_layout {
  const char *original_type;
  const char *type;
  const char *prev_type;
  unsigned int record_size;
  unsigned int record_align;
};
MINIOBJC_API void objc_layout_structure(const char *type, struct objc_struct_layout *layout);
/* Moves to the first member, then to each next one. NO after the last. */
MINIOBJC_API BOOL objc_layout_structure_next_member(struct objc_struct_layout *layout);
/* Describes the current member. `*type` points into the record's encoding. Any output may be
   NULL. */
MINIOBJC_API void objc_layout_structure_get_info(struct objc_struct_layout *layout,
                                                 unsigned int *offset, unsigned int *alignment,
                                                 const char **type);
/* Describes the whole record. Either output may be NULL. */
MINIOBJC_API void objc_layout_finish_structure(struct objc_struct_layout *layout,
                                               unsigned int *size, unsigned int *alignment);

#endif
