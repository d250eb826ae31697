"""The logic of the door controller."""

STANDSTILL_KMH = 3
WARNING_SECONDS = 3
MAX_ATTEMPTS = 3


# SW-1
def is_standstill(speed_kmh):
    return abs(speed_kmh) <= STANDSTILL_KMH


# SW-2
def may_release(side, selected_side, speed_kmh):
    return side == selected_side and is_standstill(speed_kmh)


# SW-3, SW-4
def closing_drive(buzzer_seconds, is_obstructed):
    """What the drive does while the door is told to close."""
    if is_obstructed:
        return "open"
    return "close" if buzzer_seconds >= WARNING_SECONDS else "stop"


def has_closing_fault(failed_attempts):
    """Whether the door has failed to close too often."""
    return failed_attempts >= MAX_ATTEMPTS


def permits_traction(doors_locked):
    return all(doors_locked)
