import pytest

from tests.links.bench import Bench

SETTINGS = """\
[levels.system]
files = ["system.md"]
needs = ["software"]

[levels.software]
files = ["software.md"]
needs = ["code", "tests"]

[levels.code]
files = ["src/**"]

[levels.tests]
files = ["tests/**"]
"""
SYSTEM = """\
# System

## SYS-1 Moving

The doors shall stay shut while the train moves.

## SYS-2 Warning

Passengers shall be warned before a door closes.
"""
SOFTWARE = """\
# Software

## SW-1 Locking

The controller shall lock the door above 3 km/h.

Parent: SYS-1

## SW-2 Buzzer

The controller shall sound the buzzer for 3 s.
"""
CODE = """\
/* SW-1 */
int lock_door(int speed) { return speed > 3; }

/* Sounds for some seconds. */
int sound_buzzer(int seconds) { return seconds < 3; }
"""
TESTS = """\
# SW-1
def test_locks():
    assert True


def test_buzzer():
    assert True
"""
LOCK, BUZZER = "src/door.c#lock_door", "src/door.c#sound_buzzer"
TEST_LOCKS, TEST_BUZZER = "tests/test_door.py#test_locks", "tests/test_door.py#test_buzzer"


class ChainBench(Bench):
    def __init__(self, root):
        self.root, self.log = root, root / "trace-links.jsonl"

    def prepend(self, settings):
        self.write("eltor.toml", f"{settings}\n{(self.root / 'eltor.toml').read_text()}")

    def findings(self):
        return [(row["code"], row["message"]) for row in self.rows("check", expect=1)]

    def needs(self):
        return [(row["requirement"], row["needs"]) for row in self.rows("list", "needs")]

    def names(self, *listing):
        return [row["element"] for row in self.rows("list", *listing)]


@pytest.fixture
def empty(tmp_path, monkeypatch):
    monkeypatch.setenv("ELTOR_USER", "tester")
    monkeypatch.setenv("ELTOR_ENCODER", "none")
    return ChainBench(tmp_path)


@pytest.fixture
def chain(empty):
    """SYS-1 is traced all the way down, by links that the files state. SYS-2 and SW-2 have no link."""
    files = {"system.md": SYSTEM, "software.md": SOFTWARE, "src/door.c": CODE, "tests/test_door.py": TESTS}
    for file, text in (files | {"eltor.toml": SETTINGS}).items():
        empty.write(file, text)
    empty.run("links", "adopt")
    return empty
