// Translates the members of classes, categories and protocols. All of this needs classesLock.
#pragma once

#include "abi/apple/metadata.h"

namespace miniobjc::apple {

void describeClass(Class cls);
void describeCategory(const void *metadata, Class cls);
// Fills in the protocol of this name, unless another image has.
void describeProtocol(const ProtocolData &data);

IMP findLoad(const List<MethodData> *classMethods);

} // namespace miniobjc::apple
