from src.doors import closing_drive, has_closing_fault, is_standstill, may_release, permits_traction


# SW-1
def test_standstill_ends_above_3_kmh():
    assert is_standstill(3)
    assert not is_standstill(3.1)


# SW-2
def test_only_the_selected_side_is_released():
    assert may_release("left", "left", 0)
    assert not may_release("right", "left", 0)


# SW-3
def test_the_door_waits_for_the_warning():
    assert closing_drive(2.9, False) == "stop"
    assert closing_drive(3, False) == "close"


# SW-4
def test_an_obstacle_reverses_the_drive():
    assert closing_drive(3, True) == "open"


# SW-5
def test_the_third_failed_attempt_is_a_fault():
    assert not has_closing_fault(2)
    assert has_closing_fault(3)


# SW-6
def test_one_unlocked_door_blocks_traction():
    assert permits_traction([True, True])
    assert not permits_traction([True, False])
