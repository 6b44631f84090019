int count_teeth(void);

int teeth_at_start;

__attribute__((constructor)) static void construct(void) { teeth_at_start = count_teeth(); }
