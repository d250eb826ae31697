class Lamp {
    /** Toggles. */
    boolean blink(boolean on) { return !on; }
}
