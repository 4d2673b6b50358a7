import numpy as np
import pytest
from scipy.stats import power_divergence
from statsmodels.stats.multitest import multipletests

from battlelog_pipelines.statistics.fairness import Sample, assess
from benchmarks.dice_false_alarms import FIREPOWER, false_alarms

D6 = list("123456")


def d6(counts, player=None):
    return Sample("D6", D6, dict(zip(D6, counts, strict=True)), player)


def test_a_die_is_tested_against_its_real_faces():
    counts = {"1": 200, "2": 200, "3": 100, "ammo": 100}
    assert assess([Sample("Firepower", FIREPOWER, counts)])[0].p_value == 1
    assert assess([Sample("Firepower", FIREPOWER, dict.fromkeys(counts, 150))])[0].unusual


def test_the_correction_is_holms():
    samples = [[20, 20, 20, 20, 20, high] for high in (24, 45, 38, 38, 60, 20)]
    results = assess([d6(counts) for counts in samples])
    p_values = [max(power_divergence(counts, lambda_=test).pvalue for test in (0, 1)) for counts in samples]
    flagged, adjusted, *_ = multipletests(p_values, method="holm")
    assert [result.p_adjusted for result in results] == pytest.approx(adjusted)
    assert [result.unusual for result in results] == list(flagged)


def test_what_is_odd_alone_is_ordinary_among_many():
    odd = d6([20, 20, 20, 20, 20, 40])
    assert assess([odd])[0].unusual
    assert not assess([odd, *[d6([20] * 6)] * 63])[0].unusual


def test_a_small_sample_accuses_nobody():
    (result,) = assess([d6([0, 0, 0, 0, 0, 12])])
    assert (result.too_few, result.unusual) == (True, False)
    assert result.rolls_needed == 30


def test_the_detectable_bias_is_caught_about_four_times_in_five():
    share = assess([d6([100] * 6)])[0].detectable
    loaded = np.random.default_rng(0).multinomial(600, [(1 - share) / 5] * 5 + [share], 600)
    assert 0.72 < np.mean([assess([d6(counts.tolist())])[0].unusual for counts in loaded]) < 0.86


def test_fair_events_seldom_flag_anyone():
    assert false_alarms(rolls=150, events=150) <= 0.06
