"""Learning who votes well and who translates well, from gold and from agreement.

A vote is judged against what everything *else* says of its translation, so nobody earns a rating by agreeing with
themselves. Beliefs about translations and about workers improve each other in turn, for a few rounds.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from policies.votes.cases import Case, Lessons
from policies.votes.chance import FAILED_CHECK_ODDS, LOOKS, USUAL_ACCURACY, Crowd, Validator
from policies.votes.kinds import Answers, Floats, estimate, from_logs, kinds_now, normalised, sum_by

ROUNDS = 5
# Starting beliefs count as this many cases, or translators.
GOOD_SHARE_BELIEF, HARDNESS_BELIEF, CHECKS_BELIEF, TRANSLATORS_BELIEF = 60, 200, 20, 10
# How often a check is first believed to fail on a right translation.
FALSE_ALARMS = 0.01
WEIGHT_SPREAD = 0.5

_ACCURACIES = np.array([0.1, 0.3, 0.5, 0.62, 0.72, 0.8, 0.86, 0.91, 0.95, 0.985])
# Nobody is taken to be worse than chance: a liar's votes are ignored rather than turned round.
_GOOD, _BAD = np.nonzero(np.add.outer(_ACCURACIES, _ACCURACIES) > 0.95)
ON_GOOD, ON_BAD = _ACCURACIES[_GOOD], _ACCURACIES[_BAD]
ACCURACY = (ON_GOOD + ON_BAD) / 2
RIGHT_SHARES = np.linspace(0.04, 0.96, 13)


def learn(cases: Sequence[Case]) -> Lessons:
    """`cases` are in order of time, and there is at least one vote among them."""
    has_author = np.array([case.author is not None for case in cases])
    is_gold = np.array([case.truth is not None and not case.is_generated for case in cases]) & ~has_author
    is_real = np.array([not case.is_generated for case in cases])
    may_be_right = np.array([[case.truth is not False] for case in cases])
    may_be_wrong = np.array([[case.truth is not True] for case in cases])
    voters, authors, crowd = _Voters(cases), _Authors([case for case in cases if case.author is not None]), Crowd()

    for _ in range(ROUNDS):
        vote_fits = voters.fits_by_look()
        look_fits = from_logs(sum_by(voters.case, np.log(vote_fits), len(cases)))
        if_right = look_fits * crowd.looks_if_right * may_be_right
        if_wrong = look_fits * crowd.looks_if_right[::-1] * may_be_wrong
        prior = np.full((len(cases), 1), crowd.good_share)
        prior[has_author, 0] = authors.improve(if_right[has_author].sum(axis=1), if_wrong[has_author].sum(axis=1))
        right, wrong = np.hsplit(normalised(np.hstack([if_right * prior, if_wrong * (1 - prior)])), 2)
        voters.improve(normalised((right + wrong)[voters.case] / vote_fits) @ LOOKS)
        # Only gold can show that a whole panel was misled.
        crowd = _crowd(right[is_real], (right + wrong[:, ::-1])[is_gold], authors, voters.usual(~is_gold & is_real))

    return Lessons(
        crowd=crowd,
        validators=dict(zip(voters.answers.names, map(_validator, voters.kinds), strict=True)),
        accuracies=voters.answers.estimates(voters.kinds, ACCURACY),
        translators=authors.answers.estimates(authors.kinds, RIGHT_SHARES),
        new_validator=_validator(voters.prior),
        new_accuracy=estimate(voters.prior, ACCURACY),
        new_translator=estimate(authors.prior, RIGHT_SHARES),
    )


class _Voters:
    def __init__(self, cases: Sequence[Case]) -> None:
        votes = [vote for case in cases for vote in case.votes]
        self.case = np.repeat(np.arange(len(cases)), [len(case.votes) for case in cases])
        self.is_yes = np.array([[vote.is_yes] for vote in votes])
        self.answers = Answers([vote.voter for vote in votes], [vote.at for vote in votes])
        crowds, log_chances = _possible_crowds()
        self.prior = from_logs(log_chances) @ crowds
        self.kinds = np.tile(self.prior, (len(self.answers.names), 1))

    def fits_by_look(self) -> Floats:
        on_good, on_bad = ((self.kinds @ side)[self.answers.owner, None] for side in (ON_GOOD, ON_BAD))
        return self._fits(np.array(LOOKS), on_good, on_bad)

    def improve(self, look_to_others: Floats) -> None:
        log_fits = self.answers.log_fits(self._fits(look_to_others[:, None], ON_GOOD, ON_BAD))
        crowds, log_chances = _possible_crowds()
        self.prior = from_logs(log_chances + np.log(from_logs(log_fits[:, -1]) @ crowds.T).sum(axis=0)) @ crowds
        self.kinds = kinds_now(log_fits, self.prior)

    def usual(self, is_work: NDArray[np.bool_]) -> Validator:
        """The average over the votes on real work, where there are any, of their voters."""
        owners = self.answers.owner[is_work[self.case]]
        return _validator(self.kinds[owners].mean(axis=0) if len(owners) else self.prior)

    def _fits(self, look: Floats, on_good: Floats, on_bad: Floats) -> Floats:
        """`Validator.chance_of`, for every vote at once."""
        yes = look * on_good + (1 - look) * (1 - on_bad)
        return np.where(self.is_yes, yes, 1 - yes)


class _Authors:
    def __init__(self, cases: Sequence[Case]) -> None:
        self.answers = Answers([case.author for case in cases], range(len(cases)))
        self.prior = normalised(np.ones(len(RIGHT_SHARES)))
        self.kinds = np.tile(self.prior, (len(self.answers.names), 1))

        measured = [case.signs.measures for case in cases]
        names = sorted({name for measures in measured for name in measures})
        self.usual = {name: fmean(measures[name] for measures in measured if name in measures) for name in names}
        rows = [[measures.get(name, usual) - usual for name, usual in self.usual.items()] for measures in measured]
        self.measures = np.array(rows).reshape(len(cases), len(names))
        self.weights = np.zeros(len(names))

        self.checks = sorted({"", *(case.signs.failed_check for case in cases)})
        self.check = np.array([self.checks.index(case.signs.failed_check) for case in cases], dtype=int)
        self.check_odds = np.array([Crowd().odds_from(check) for check in self.checks])

    def improve(self, votes_if_right: Floats, votes_if_wrong: Floats) -> Floats:
        """Returns each translation's chance of being right from its signs and its author's other work alone."""
        check_odds = self.check_odds[self.check]
        if_right, if_wrong = votes_if_right * check_odds, votes_if_wrong
        odds = RIGHT_SHARES / (1 - RIGHT_SHARES) * np.exp(self.measures @ self.weights)[:, None]
        shares = odds / (1 + odds)
        fits = shares * if_right[:, None] + (1 - shares) * if_wrong[:, None]
        self.kinds = kinds_now(self.answers.log_fits(fits), self.prior)
        self.prior = normalised(self.kinds.sum(axis=0) + TRANSLATORS_BELIEF / len(RIGHT_SHARES))

        expected = (normalised(self.kinds[self.answers.owner] / fits) * shares).sum(axis=1)
        found = expected * if_right / (expected * if_right + (1 - expected) * if_wrong)
        self._improve_weights(expected, found)
        self._improve_checks(found)
        return expected * check_odds / (expected * check_odds + 1 - expected)

    def _improve_weights(self, expected: Floats, found: Floats) -> None:
        """One Newton step of a logistic regression whose weights are pulled towards zero."""
        pull = 1 / WEIGHT_SPREAD**2
        slope = self.measures.T @ (found - expected) - pull * self.weights
        curve = (self.measures.T * expected * (1 - expected)) @ self.measures + pull * np.eye(len(self.weights))
        self.weights = self.weights + np.linalg.solve(curve, slope)

    def _improve_checks(self, found: Floats) -> None:
        def rates(cases: Floats, first_rate: float) -> Floats:
            believed = np.array([first_rate if check else 1 for check in self.checks])
            return normalised(np.bincount(self.check, cases, len(self.checks)) + CHECKS_BELIEF * believed)

        self.check_odds = rates(found, FALSE_ALARMS) / rates(1 - found, FALSE_ALARMS / FAILED_CHECK_ODDS)


def _crowd(right: Floats, gold_looks: Floats, authors: _Authors, voter: Validator) -> Crowd:
    first = Crowd()
    looks = normalised(gold_looks.sum(axis=0) + HARDNESS_BELIEF * np.array(first.looks_if_right))
    return Crowd(
        good_share=float(right.sum() + GOOD_SHARE_BELIEF * first.good_share) / (len(right) + GOOD_SHARE_BELIEF),
        unclear_share=float(looks[1]),
        misleading_share=float(looks[2]),
        usual_on_good=voter.on_good,
        usual_on_bad=voter.on_bad,
        weights=dict(zip(authors.usual, authors.weights.tolist(), strict=True)),
        usual=authors.usual,
        check_odds=dict(zip(authors.checks, authors.check_odds.tolist(), strict=True)),
    )


@cache
def _possible_crowds() -> tuple[Floats, Floats]:
    """Mixes of kinds that a crowd of validators might be, and the log chance of each before any evidence.

    Each is a cluster of people who try, and a share who might be anything.
    """
    widths = np.gradient(_ACCURACIES)
    anything = normalised(widths[_GOOD] * widths[_BAD])
    centres = (0.65, 0.72, 0.78, 0.83, 0.87, 0.91, 0.95)
    crowds, log_chances = [], []
    for on_good, on_bad, spread, others in product(centres, centres, (0.04, 0.08), (0.05, 0.2, 0.45)):
        cluster = normalised(anything * _bell(ON_GOOD - on_good, spread) * _bell(ON_BAD - on_bad, spread))
        crowds.append((1 - others) * cluster + others * anything)
        log_chances.append(np.log(_bell(np.array([on_good, on_bad]) - USUAL_ACCURACY, 0.05)).sum())
    return np.array(crowds), np.array(log_chances)


def _bell(distance: Floats, spread: float) -> Floats:
    return np.exp(-((distance / spread) ** 2) / 2)


def _validator(kinds: Floats) -> Validator:
    return Validator(float(kinds @ ON_GOOD), float(kinds @ ON_BAD))
