"""Links between issues and commits. In the order of the pipeline:

keys          the links that messages state
index/        issues and commits as columns of numbers and terms, and the similarity of their texts
known_links   the stated links, overruled by decisions
query         which commits are to be matched, at commit time or in hindsight
candidates    the likeliest pairs, from a rough score
features/     a row of numbers for each candidate
ranking/      networks and a calibration, which turn each row into a probability
training/     labelled candidates from a project's past, and fitting a ranker to them

Importing scikit-learn takes longer than the whole commit hook, so only training uses it.
"""
