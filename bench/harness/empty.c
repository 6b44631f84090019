// The baseline for a send: a shared library whose function does nothing.
void emptyFunction(void) {}
