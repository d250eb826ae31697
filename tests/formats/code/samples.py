"""A small source file in each language, and ways to look at what is read of it."""

from eltor.formats.code import read_source

C = """\
/* Copyright 2020 Acme. Licensed under MIT. */

/* Drives the doors. */
#include "door.h"
#define BASE 3
#define TIMEOUT (BASE * 1000)
#define TWICE(x) ((x) + (x))

typedef struct { int speed; char name[8]; } door_t;
static const int limits[] = {1, 2, 3};
static int wait_for(int ms);

/** Opens the door if the train stands. */
int open_door(door_t *door, int speed)
{
    // Never while it moves.
    if (speed > 0 && door->speed != -1) {
        return log_event("moving: a  b", 'x');
    }
#ifdef SLOW
    wait_for(TIMEOUT);
#endif
    return speed - -limits[1];
}

#if HAS_TIMER
static int wait_for(int ms) { return TWICE(ms); }
#endif

FUNC(void, DOOR_CODE) Door_Init(P2CONST(Config, AUTOMATIC, DOOR_DATA) config)
{
    reset(config);
}

ISR(TIMER0_vect)
{
    tick();
}
"""

CPP = """\
#include <vector>
namespace train {
/// A door of a coach.
class DOOR_API Door final : public Part {
 public:
  explicit Door(int width = 2);
  ~Door() override {}
  /// Opens it wide.
  void open();
  void open(const std::vector<int>& steps, bool fast) { run(steps, fast ? 1 : 2); }
  int width() const { return width_; }
  bool operator==(const Door& other) const { return other.width_ == width_; }
  operator bool() const { return true; }

 private:
  int width_ = 0;
};

Door::Door(int width) : width_{width} {}

void Door::open() {
  motor.open(R"(a "b" // c)");
}

template <class T>
T twice(T value) {
  return value + value;
}
}  // namespace train

TEST_F(DoorTest, Opens) {
  EXPECT_EQ(1, door.width());
}

TEST_CASE("the door \\"closes\\"", "[door]") {
  REQUIRE(door.width() == 2);
}
"""

JAVA = """\
package com.acme;

import java.util.List;

/** A door of a coach. */
public class Door extends Part<Door> implements Closeable {
    private static final int TIMEOUT = 3;

    public Door() {
        super(1);
    }

    /** Opens it. */
    public void open() {
        wait(TIMEOUT); // in seconds
    }

    void open(@Size(max = 2) final List<String> steps, int... delays) throws IOException {
        run(steps, () -> log("a  b"));
    }

    record State(boolean isOpen) {
        boolean isShut() {
            return !isOpen;
        }
    }

    @Test
    @DisplayName("it opens")
    void opens() {
        assertTrue(new Door().isOpen());
    }
}
"""

PYTHON = '''\
"""Drives the doors."""

import time

TIMEOUT = 3


class Door(Part):
    """A door of a coach."""

    @property
    def width(self):
        return self._width[0]

    def open(self, speed=0):
        """Opens it."""
        if speed > 0:
            log("moving: a  b", (speed,))
        time.sleep(TIMEOUT)  # in seconds
        # Nothing follows.


def make_router(doors):
    def route(request):
        return doors[request.number]

    return route


class DoorTest(unittest.TestCase):
    def test_opens(self):
        assert Door().open() is None, "it stays shut"
'''

RUST = """\
//! Drives the doors.

const TIMEOUT: u32 = 3;

/// A door of a coach.
#[derive(Debug)]
pub struct Door<'a> {
    name: &'a str,
}

impl<'a> Door<'a> {
    /// Opens it.
    pub fn open(&self, speed: u32) -> (u32,) {
        /* never /* ever */ while it moves */
        match speed {
            0 => wait(TIMEOUT, '"'),
            _ => log(r#"a "b" // c"#),
        }
    }
}

impl Display for Door<'_> {
    fn fmt(&self) -> Result {
        write(self.name)
    }
}

impl Debug for Door<'_> {
    fn fmt(&self) -> Result {
        dump(self.name)
    }
}

#[cfg(test)]
mod tests {
    #[tokio::test]
    async fn opens() {
        assert!(door().open(0).0 == 1);
    }
}
"""

ADA = """\
with Motors;

package body Train.Doors is
   Timeout : constant Duration := 3.0;

   type State is (Shut, Opened);

   ----------
   -- Open --
   ----------

   procedure Open (D : in out Door) is
      function Is_Safe return Boolean is (D.Speed = 0);
   begin
      if Is_Safe then
         Log ("a -- b", Character'('"'));
         delay Timeout; -- in seconds
      end if;
   end Open;

   procedure Open (D : in out Door; Left, Right : Boolean := True) is
   begin
      Motors.Run (Left or Right);
   end Open;

   procedure Check_Open (T : in out Test_Case'Class) is
   begin
      Assert (True, "it stays shut");
   end Check_Open;

   procedure Register_Tests (T : in out Suite) is
   begin
      Register_Routine (T, Check_Open'Access, "it opens");
   end Register_Tests;
end Train.Doors;
"""

SOURCES = {
    "door.c": C,
    "door.cpp": CPP,
    "Door.java": JAVA,
    "door.py": PYTHON,
    "door.rs": RUST,
    "door.adb": ADA,
}


def read(file, text):
    return read_source(file, text.encode())


def outline(file, text):
    return {one.id: one.kind for one in read(file, text).artifacts[1:]}


def digests(file, text):
    source = read(file, text)
    return {
        one.id: {part.name: part.digest for part in source.parts(index)}
        for index, one in enumerate(source.artifacts)
    }


def changed(file, before, after):
    """The ids of the artifacts that are gone or differ."""
    old, new = digests(file, before), digests(file, after)
    return {id for id in old if old[id] != new.get(id)}
