import pytest

import eltor
from tests.chain.conftest import BUZZER, LOCK, TEST_LOCKS


def test_a_script_follows_the_chain(chain):
    tracer = eltor.open_workspace(chain.root)
    assert tracer.levels() == {"system": ["software"], "software": ["code", "tests"], "code": [], "tests": []}
    assert tracer.requirements(level="software", untraced=True) == ["SW-2"]
    assert (tracer.below("SYS-1"), tracer.above(LOCK)) == (["SW-1", LOCK, TEST_LOCKS], ["SW-1", "SYS-1"])
    assert tracer.orphans("code") == [BUZZER]
    tracer.accept("SYS-2", ["SW-2"], type="refines")
    tracer.accept("SW-2", ["sound_buzzer"])
    assert (tracer.needs("SW-2"), tracer.orphans("code")) == (["tests"], [])
    assert [link.type for link in tracer.links() if link.requirement == "SYS-2"] == ["refines"]
    with pytest.raises(eltor.EltorError, match="there is no level cod"):
        tracer.requirements(level="cod")


@pytest.mark.parametrize(("inside", "outcome"), [("", "passed"), ('<failure message="Open"/>', "failed")])
def test_a_script_sees_the_results(chain, inside, outcome):
    tracer = eltor.open_workspace(chain.root)
    assert (tracer.results("SYS-1"), tracer.is_verified("SYS-1")) == ([], False)
    case = f'<testcase classname="tests.test_door" name="test_locks">{inside}</testcase>'
    chain.write("junit.xml", f"<testsuite>{case}</testsuite>")
    chain.prepend('results = ["junit.xml"]')
    assert tracer.results("SYS-1") == [(TEST_LOCKS, outcome, "Open" * bool(inside))]
    assert tracer.is_verified("SYS-1") == (not inside)
