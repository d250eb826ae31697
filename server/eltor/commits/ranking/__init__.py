"""From the features of a pair to the probability that it is a link."""
