/// Toggles.
fn blink(on: bool) -> bool { !on }
