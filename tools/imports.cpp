// The body of `miniobjc imports LIBRARY...`. It is a program of its own because it runs on the
// runtime: it loads the libraries and asks for their classes.
#include <miniobjc/import.h>
#include <objc/runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <span>
#include <string>
#include <unistd.h>
#include <vector>

namespace {

constexpr int ownFault = 125;

[[noreturn]] void fail(const std::string &message) {
  fprintf(stderr, "miniobjc: %s\n", message.c_str());
  _exit(ownFault);
}

// A name that is no file here is looked for where the dynamic linker looks.
link_map *load(const std::string &name) {
  const bool isHere = name.find('/') == name.npos && access(name.c_str(), F_OK) == 0;
  void *handle = dlopen((isHere ? "./" + name : name).c_str(), RTLD_LAZY | RTLD_GLOBAL);
  link_map *image = nullptr;
  if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void *>(&image)) != 0)
    fail(dlerror());
  return image;
}

bool exports(const link_map *image, Class cls) {
  const std::string name = std::string(MINIOBJC_SYMBOL_gcc) + class_getName(cls);
  const void *symbol = dlsym(RTLD_DEFAULT, name.c_str());
  Dl_info info;
  void *home = nullptr;
  return symbol && dladdr1(symbol, &info, &home, RTLD_DL_LINKMAP) && home == image;
}

std::vector<Class> classesOf(const link_map *image) {
  unsigned count = 0;
  Class *all = objc_copyClassList(&count);
  std::vector<Class> found(all, all + count);
  free(static_cast<void *>(all));
  std::erase_if(found, [image](Class cls) { return !exports(image, cls); });
  std::ranges::sort(found, {}, [](Class cls) { return std::string_view(class_getName(cls)); });
  return found;
}

void print(FILE *output, Class cls) {
  const char *name = class_getName(cls);
  // Literals point to the runtime's symbol for this class.
  if (strcmp(name, "NSConstantString") != 0)
    fprintf(output, "MINIOBJC_IMPORT_CLASS(%s, gcc);\n", name);
  unsigned count = 0;
  Ivar *ivars = class_copyIvarList(cls, &count);
  for (Ivar ivar : std::span(ivars, count))
    fprintf(output, "MINIOBJC_IMPORT_IVAR(%s, %s, %td);\n", name, ivar_getName(ivar),
            ivar_getOffset(ivar));
  free(static_cast<void *>(ivars));
}

} // namespace

int main(int count, char **arguments) {
  // What a library prints as it loads must not get into the file.
  FILE *output = fdopen(dup(STDOUT_FILENO), "w");
  if (!output || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
    fail(std::string("cannot write the imports: ") + strerror(errno));

  std::vector<Class> classes;
  for (const char *name : std::span(arguments + 1, count - 1)) {
    const std::vector<Class> found = classesOf(load(name));
    if (found.empty())
      fail(std::string(name) + " exports no class of GCC's ABI");
    if (std::ranges::find(classes, found.front()) == classes.end())
      classes.insert(classes.end(), found.begin(), found.end());
  }

  fputs("// Written by `miniobjc imports`.\n#include <miniobjc/import.h>\n\n", output);
  for (Class cls : classes)
    print(output, cls);
  if (fclose(output) != 0)
    fail(std::string("cannot write the imports: ") + strerror(errno));
  _exit(EXIT_SUCCESS); // The libraries have nothing to finish.
}
