// An audit library for the dynamic linker, which answers any request for an Objective-C runtime
// with the copy of miniobjc that stands beside it.
//
// LD_LIBRARY_PATH would lose to an RPATH, or to a script that sets its own. LD_PRELOAD would put
// the runtime into every shell and helper, and ahead of a sanitizer that has to come first.
//
// It uses no libc. An audit library gets a second copy, in which Valgrind reports errors.
#include <link.h>
#include <linux/limits.h>

namespace {

struct Replacement {
  const char *name;
  const char *fromOwnFolder;
};
constexpr Replacement replacements[] = {{"libobjc.so.4", "/libobjc.so.4"},
                                        {"libobjc.so.4.6", "/libobjc.so.4.6"},
                                        {"libminiobjc.so.1", "/../libminiobjc.so.1"}};

// This library's folder, and then the latest answer.
char path[PATH_MAX + NAME_MAX];
size_t folderLength = 0;

// What follows `prefix` in `text`; null if it is not there.
const char *after(const char *text, const char *prefix) {
  while (*prefix)
    if (*text++ != *prefix++)
      return nullptr;
  return text;
}

// The command has put this library's absolute path into the list.
void findOwnFolder(const char *list) {
  for (size_t length = 0; *list && length < PATH_MAX; ++list) {
    if (const char *rest = after(list, "/redirect.so"); rest && (!*rest || *rest == ':')) {
      folderLength = length;
      return;
    }
    path[length] = *list;
    length = *list == ':' ? 0 : length + 1;
  }
}

[[gnu::constructor]] void start(int, char **, char **environment) {
  for (; *environment; ++environment)
    if (const char *list = after(*environment, "LD_AUDIT="))
      findOwnFolder(list);
}

} // namespace

// The first version of the interface has all that is used here.
unsigned la_version(unsigned) { return 1; }

// The dynamic linker holds its lock, and copies the result.
char *la_objsearch(const char *name, uintptr_t *, unsigned stage) {
  const char *file = name;
  for (const char *at = name; *at; ++at)
    if (*at == '/')
      file = at + 1;
  for (const Replacement &replacement : replacements)
    if (const char *rest = after(file, replacement.name);
        rest && !*rest && stage == LA_SER_ORIG && folderLength) {
      char *end = path + folderLength;
      for (const char *next = replacement.fromOwnFolder; *next;)
        *end++ = *next++;
      *end = '\0';
      return path;
    }
  return const_cast<char *>(name);
}
