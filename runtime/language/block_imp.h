// What the stubs of imp_implementationWithBlock know of a block.
#pragma once

#define BLOCK_INVOKE 16
