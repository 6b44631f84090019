/* Using a class that was compiled for another ABI.

   Each ABI has its own link symbols for a class, so a program cannot link to a class of another ABI
   unaided. Write this at file scope, in one source file of the program or library that uses it:

       MINIOBJC_IMPORT_CLASS(Widget, gnustep);

   The second argument is the ABI that Widget was compiled for: apple, gnustep or gcc. The class can
   then be messaged, subclassed, extended and caught. `miniobjc imports LIBRARY` writes these lines
   for all the classes of a library that GCC compiled. */
#ifndef MINIOBJC_IMPORT_H
#define MINIOBJC_IMPORT_H

#if defined(__NEXT_RUNTIME__)
#define MINIOBJC_IMPORT_CLASS(name, abi)                                                           \
  MINIOBJC_PLACEHOLDER_apple(#name, MINIOBJC_SYMBOL_##abi #name)
#elif defined(__OBJC_GNUSTEP_RUNTIME_ABI__)
#define MINIOBJC_IMPORT_CLASS(name, abi)                                                           \
  MINIOBJC_PLACEHOLDER_gnustep(#name, MINIOBJC_SYMBOL_##abi #name)
#else
#define MINIOBJC_IMPORT_CLASS(name, abi)                                                           \
  MINIOBJC_PLACEHOLDER_gcc(#name, MINIOBJC_SYMBOL_##abi #name)
#endif

/* Lets code for Apple's ABI use an ivar that is at a fixed offset, as those of GCC's classes are.
   Code for GCC's ABI needs no import, and code for GNUstep's has to use object_getIvar. */
#if defined(__NEXT_RUNTIME__)
#define MINIOBJC_IMPORT_IVAR(cls, ivar, offset)                                                    \
  __asm__(MINIOBJC_HIDDEN_WORDS(".data", "OBJC_IVAR_$_" #cls "." #ivar, #offset))
#else
#define MINIOBJC_IMPORT_IVAR(cls, ivar, offset) __asm__("")
#endif

/* The rest is how it works. A placeholder is a class struct with no isa and only a name, and the
   loader points each use of it at the class of that name. It also refers to the real class's
   symbol, so that the linker checks the name and keeps the library under --as-needed. */

#define MINIOBJC_SYMBOL_apple "OBJC_CLASS_$_"
#define MINIOBJC_SYMBOL_gnustep "._OBJC_CLASS_"
#define MINIOBJC_SYMBOL_gcc "__objc_class_name_"

/* Assembly, because the symbols are no identifiers. */
#define MINIOBJC_HIDDEN_WORDS(section, symbol, words)                                              \
  ".pushsection " section ", \"aw\"\n.balign 8\n"                                                  \
  ".weak " symbol "\n.hidden " symbol "\n" symbol ": .quad " words "\n.popsection\n"
#define MINIOBJC_NAMED_STRUCT(symbol, name, anchor, isMeta)                                        \
  ".pushsection .rodata\n1: .asciz \"" name                                                        \
  "\"\n.popsection\n" MINIOBJC_HIDDEN_WORDS(".data", symbol, "0, " anchor ", 1b, " isMeta ", 0")

#define MINIOBJC_PLACEHOLDER_apple(name, anchor)                                                   \
  __asm__(MINIOBJC_NAMED_STRUCT("OBJC_CLASS_$_" name, name, anchor, "0")                           \
              MINIOBJC_NAMED_STRUCT("OBJC_METACLASS_$_" name, name, anchor, "1"))
#define MINIOBJC_PLACEHOLDER_gnustep(name, anchor)                                                 \
  __asm__(MINIOBJC_NAMED_STRUCT("._OBJC_CLASS_" name, name, anchor, "0") MINIOBJC_HIDDEN_WORDS(    \
      "__objc_class_refs", "._OBJC_REF_CLASS_" name, "._OBJC_CLASS_" name))
/* GCC's code finds classes by name, and wants only the symbol. */
#define MINIOBJC_PLACEHOLDER_gcc(name, anchor)                                                     \
  __asm__(MINIOBJC_HIDDEN_WORDS(".data", "__objc_class_name_" name, anchor))

#endif
