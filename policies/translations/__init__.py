"""How many translations a `best-of` segment gets, from whom, and which one is kept.

`fitting.fit` learns from a campaign, `deciding.decide` applies that to a batch of segments, and `asking` says who
should translate next. A live campaign and a replay call the same functions.
"""
