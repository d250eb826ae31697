"""All that a model says about an element. A change to any of it makes the links of the element suspect."""
