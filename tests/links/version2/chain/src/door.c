#define LIMIT 3

/* SW-1 */
int locks(int speed) { return speed > LIMIT; }

/* Toggles the lamp. */
int blink(int on) { return on < LIMIT ? !on : 0; }

void trace(void) {}

/* SW-3 */
void log_lock(void) {}
