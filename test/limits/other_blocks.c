/* Stands in for libdispatch's libBlocksRuntime. */
void *_NSConcreteStackBlock[32], *_NSConcreteFinalizingBlock[32];

void *_Block_copy(const void *block) { return (void *)block; }
