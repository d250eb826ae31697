class Lamp:
    """On the roof."""

    def blink(self, on):
        return not on
