// A plug-in host in C++. It finds the filters in a shared object, adds one of its own, runs samples
// through them, and replaces a method while their instances are alive.
#include <miniobjc/objc.hpp>

#include <algorithm>
#include <cstdio>
#include <dlfcn.h>
#include <vector>

using namespace miniobjc;

// The classes that adopt a protocol, by name.
static std::vector<Class> classesAdopting(Protocol *protocol) {
  std::vector<Class> classes(objc_getClassList(nullptr, 0));
  objc_getClassList(classes.data(), static_cast<int>(classes.size()));
  std::erase_if(classes, [=](Class cls) { return !class_conformsToProtocol(cls, protocol); });
  std::ranges::sort(classes, {}, [](Class cls) { return std::string_view(class_getName(cls)); });
  return classes;
}

static void defineTracer(Protocol *filter) {
  ClassBuilder builder("Tracer");
  auto seen = builder.ivar<std::vector<double>>("seen");
  builder.protocol(filter).method("filter:", [seen](id self, double sample) {
    seen(self).push_back(sample);
    std::printf("sample %zu is %g\n", seen(self).size(), sample);
    return sample;
  });
  builder.finish();
}

static void limitOutput(Class cls, double limit) {
  const Implementation<double(double)> original(cls, "filter:"_sel);
  replaceMethod(cls, "filter:", [=](id self, double sample) {
    return std::min(original(self, sample), limit);
  });
}

static void process(const std::vector<Strong> &chain, double sample) {
  for (const Strong &filter : chain)
    sample = send<double>(filter, "filter:"_sel, sample);
}

int main(int argc, char **argv) try {
  if (argc != 2)
    throw std::invalid_argument("usage: plugin-host PLUGIN");
  if (!dlopen(argv[1], RTLD_NOW))
    throw std::invalid_argument(dlerror());
  Protocol *filter = objc_getProtocol("Filter");
  defineTracer(filter);

  std::vector<Strong> chain;
  for (Class cls : classesAdopting(filter)) {
    std::printf("found %s\n", class_getName(cls));
    chain.push_back(make(cls));
  }

  process(chain, 4);
  std::puts("limiting Amplifier to 2");
  limitOutput(objc_getClass("Amplifier"), 2);
  process(chain, 4);
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
