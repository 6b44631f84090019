// libobjc2's developer mode, in which an image may define a class again.
#pragma once

#include "model/class.h"

namespace miniobjc::gnustep {

// Those of one image. This needs classesLock.
class Redefinitions {
public:
  // In developer mode, frees the name of a class that is about to be linked.
  void note(Class cls);
  // Gives each class that lost its name the methods of its successor, if they suit its instances.
  void apply();

private:
  Vector<std::pair<Class, Class>> oldAndNew_;
};

} // namespace miniobjc::gnustep
