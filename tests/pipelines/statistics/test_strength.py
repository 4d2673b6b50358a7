from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from battlelog_pipelines.statistics import logistic, strength
from battlelog_pipelines.statistics.intervals import Estimate, count_rate, difference, stands_out, wilson
from benchmarks.interval_coverage import (
    EVENT,
    FLOCKS,
    STUDIES,
    Entrant,
    World,
    contests_of,
    coverage,
    generate,
)


def fit(games, *start):
    return strength.fit(contests_of(games), *start)


def game(winner, loser, players=(None, None)):
    return [Entrant(winner, players[0], 1), Entrant(loser, players[1], 0)]


def test_intervals_match_statsmodels():
    from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint
    from statsmodels.stats.rates import confint_poisson

    for wins, games in [(0, 7), (7, 7), (12.5, 30), (400, 1000)]:
        assert wilson(wins, games)[1:] == pytest.approx(proportion_confint(wins, games, method="wilson"))
    assert difference(wilson(56, 70), wilson(48, 80))[1:] == pytest.approx(
        confint_proportions_2indep(56, 70, 48, 80, method="newcomb")
    )
    assert count_rate(9, 40)[1:] == pytest.approx(confint_poisson(9, 40, method="score"))


def test_the_best_of_many_must_clear_a_higher_bar():
    assert stands_out(Estimate(0.6, 0.51, 0.69), 0.5, among=1)
    assert not stands_out(Estimate(0.6, 0.51, 0.69), 0.5, among=10)


def test_with_flat_priors_the_model_is_statsmodels_logit(monkeypatch):
    import statsmodels.api as sm

    monkeypatch.setattr(strength, "GANG_SPREAD", 300.0)
    monkeypatch.setattr(strength, "RATING_SPREAD", 3000.0)
    games, _ = generate(World(), seed=1)
    games = [[replace(side, player=None) for side in sides] for sides in games]
    gangs = sorted({side.gang for sides in games for side in sides})
    design = [
        [*((a.gang == gang) - (b.gang == gang) for gang in gangs[1:]), np.log(a.rating / b.rating)]
        for a, b in games
    ]
    theirs = sm.GLM([a.score for a, _ in games], np.array(design), sm.families.Binomial()).fit()

    ours = fit(games)
    for index, gang in enumerate(gangs):
        against_average = theirs.t_test([*(np.eye(len(gangs))[index] - 1 / len(gangs))[1:], 0])
        expected = expit([against_average.effect[0], *against_average.conf_int()[0]])
        assert ours.gang(gang) == pytest.approx(expected, abs=1e-5)


def test_the_whole_regularised_fit_matches_statsmodels():
    import statsmodels.api as sm

    ours = fit(generate(World(players=16, weapon_effect=0.5), seed=2)[0])
    problem = ours.problem
    design = problem.scales[:, None] * (problem.design @ problem.terms).toarray()
    model = sm.GLM(problem.scores, design, sm.families.Binomial(), var_weights=problem.weights)
    penalties = problem.spreads**-2
    theirs = model.fit_regularized(alpha=penalties / len(problem.scores), L1_wt=0).params

    assert ours.coefficients == pytest.approx(theirs, abs=5e-3)
    count = len(ours.covariance)
    covariance = np.linalg.inv(np.diag(penalties) - model.hessian(ours.coefficients))
    assert ours.covariance == pytest.approx(covariance[:count, :count], abs=1e-6)


@pytest.mark.parametrize("study", [name for name, worlds in STUDIES.items() if worlds[0].players < 100])
def test_a_short_coverage_study(study):
    adjusted, _, _ = coverage(STUDIES[study], runs=12)
    assert adjusted >= 0.83


def test_equal_gangs_picked_by_unequal_players_fool_only_the_raw_rate():
    adjusted, raw, _ = coverage((FLOCKS,), runs=10)
    assert raw < 0.75 < 0.9 < adjusted


def test_intervals_widen_when_nobody_changes_gang():
    loyal, changing = (coverage((replace(EVENT, loyalty=loyalty),), runs=3)[2] for loyalty in (1.0, 0.0))
    assert loyal > 1.4 * changing


@pytest.mark.parametrize("gangs", [2, 6])
def test_no_number_of_games_convicts_a_gang_that_only_strong_players_use(gangs):
    random = np.random.default_rng(0)
    games = []
    for one, two in random.integers(60, size=(3000, 2)).tolist():
        won = random.random() < expit(2.5 * ((one % gangs == 0) - (two % gangs == 0)))
        games.append([Entrant(str(one % gangs), one, float(won)), Entrant(str(two % gangs), two, 1.0 - won)])
    assert fit(games).gang("0").low < 0.5


def test_a_gang_that_never_lost_gets_a_finite_figure():
    estimate = fit([game("Escher", "Orlock")] * 30).gang("Escher")
    assert 0.5 < estimate.low < estimate.value < estimate.high < 1


def test_mirror_matches_say_nothing():
    assert fit([game("Escher", "Escher", "ab")] * 30).gang("Escher") == (0.5, 0, 1)


def test_two_losers_of_a_three_way_game_are_not_compared():
    three_way = [Entrant("A", None, 1), Entrant("B", None, 0), Entrant("C", None, 0)]
    assert fit([three_way] * 20).gang("A") == pytest.approx(
        fit([game("A", "B"), game("A", "C")] * 10).gang("A")
    )


def test_only_choices_that_vary_are_separable():
    games = contests_of([game("Escher", gang, ("Ann", "Bob")) for gang in ("Orlock", "Cawdor")] * 10)
    assert strength.inseparable(games.players, games.gangs) == {"Escher"}


def test_starting_from_an_earlier_fit_saves_steps_and_changes_nothing(monkeypatch):
    games, _ = generate(World(weapon_effect=0.5, rounds=60), seed=3)
    earlier, steps, step = fit(games[:-12]), [], logistic._newton_step
    monkeypatch.setattr(logistic, "_newton_step", lambda *given: steps.append(1) or step(*given))
    cold, cold_steps = fit(games), len(steps)
    warm = fit(games, earlier.start)
    assert len(steps) - cold_steps < cold_steps
    assert warm.coefficients == pytest.approx(cold.coefficients, abs=1e-4)
    other = fit(generate(World(players=12), seed=4)[0])
    assert fit(games, other.start).coefficients == pytest.approx(cold.coefficients, abs=1e-4)
