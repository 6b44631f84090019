// Translates the members of classes, categories and protocols. All of this needs classesLock.
#pragma once

#include "abi/gnustep/metadata.h"

namespace miniobjc::gnustep {

void describeClass(Class cls);
void describeCategory(const void *metadata, Class cls);
// Fills in the protocol of this name, unless another image has.
void describeProtocol(const ProtocolData &data);

IMP findLoad(const MethodListData *classMethods);

} // namespace miniobjc::gnustep
