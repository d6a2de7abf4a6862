"""The laws of averaging, voting and bagging."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from laws import law
from mlconform.strategies import counts, features, labels, numbers, sizes, vectors

n, B = sizes(3), sizes(1, 5)


@law("average-beats-members", rejects="average_predictions.running_halves")
@given(members=features(B, n), y=vectors(n))
def test_the_average_beats_its_members_by_their_spread(ml, members, y):
    average = ml.average_predictions(members)
    assert (y - average) ** 2 + members.var(axis=0) == ((y - members) ** 2).mean(axis=0)


@law("variance-of-an-average", rejects="average_predictions.guarded_division")
@given(member=vectors(), copies=B)
def test_identical_members_gain_nothing(ml, member, copies):
    assert ml.average_predictions([member] * copies) == member


@law("majority-helps", rejects="majority_vote.rounded_mean")
@given(majority=labels(n, 4), others=st.lists(labels(n, 4), max_size=3))
def test_more_than_half_of_the_votes_always_win(ml, majority, others):
    assert all(ml.majority_vote(others + [majority] * (len(others) + 1)) == majority)


@law("majority-helps", rejects="majority_vote.rounded_mean")
@given(voters=st.sampled_from([3, 5, 7]), p=numbers(0.5, 1))
def test_independent_voters_are_no_worse_together_than_alone(ml, voters, p):
    is_right = np.array(list(np.ndindex(*[2] * voters))).T
    chances = np.where(is_right, p, 1 - p).prod(axis=0)
    assert chances @ (ml.majority_vote(2 * is_right) == 2) >= p - voters * 2**-50


@law("left-out-share", rejects="bootstrap.positions_returned")
@given(values=vectors().map(np.unique), samples=B, seed=st.integers(0, 2**31 - 1))
def test_a_bootstrap_sample_holds_only_the_given_values(ml, values, samples, seed):
    assert np.isin(ml.bootstrap(values, samples, seed=seed).value, values).all()


@law("chernoff-share", rejects="bootstrap.last_row_never_drawn")
@given(values=st.integers(2, 4).map(np.arange), seed=st.integers(0, 2**31 - 1))
def test_the_share_of_a_row_among_the_draws_obeys_the_bound(ml, values, seed):
    drawn = ml.bootstrap(values.astype(float), 50, seed=seed).value == values[-1]
    shares, expected = (
        np.array([drawn.mean(), 1 - drawn.mean()]),
        np.array([1, len(values) - 1]) / len(values),
    )
    assert drawn.size * np.log((shares / expected) ** shares).sum() <= np.log(2e9)


@law("average-beats-members", rejects="bagging.votes_summed", whatever=["vote"])
@given(X=features(n, 3).map(np.round), y=labels(n, all_present=True), trees=B)
def test_the_votes_of_the_trees_average_to_probabilities(ml, X, y, trees):
    shares = ml.bagging(X, y, trees).probabilities
    assert shares >= 0
    assert shares.sum(axis=1) == 1


@law(
    "average-beats-members",
    rejects="random_forest.predictions_summed",
    whatever=["vote", "own_subset", "root_depth"],
)
@given(X=features(n, 3).map(np.round), y=counts(n, 9).filter(np.ptp), trees=B)
def test_a_forest_never_predicts_beyond_its_targets(ml, X, y, trees):
    assert y.min() <= ml.random_forest(X, y, trees, regression=True).predictions <= y.max()
