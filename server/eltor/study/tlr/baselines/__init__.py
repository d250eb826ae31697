"""The baselines that search no fragments. The fifth, `ltor`, is in `fragment_search`."""
