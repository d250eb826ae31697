<?xml version="1.0" encoding="utf-8"?>
<testsuites name="pytest tests">
<testsuite name="pytest" errors="0" failures="0" skipped="0" tests="6" time="0.143">
<testcase classname="tests.test_doors" name="test_standstill_ends_above_3_kmh" time="0.001" />
<testcase classname="tests.test_doors" name="test_only_the_selected_side_is_released" time="0.001" />
<testcase classname="tests.test_doors" name="test_the_door_waits_for_the_warning" time="0.001" />
<testcase classname="tests.test_doors" name="test_an_obstacle_reverses_the_drive" time="0.001" />
<testcase classname="tests.test_doors" name="test_the_third_failed_attempt_is_a_fault" time="0.001" />
<testcase classname="tests.test_doors" name="test_one_unlocked_door_blocks_traction" time="0.000" />
</testsuite>
</testsuites>
