"""Every statistic worked out the slow way: a loop over the rows of the documented tables, with no rollup."""

from collections import Counter, defaultdict
from itertools import combinations
from math import ceil, log
from statistics import fmean
from types import SimpleNamespace

import numpy as np
from scipy.special import expit

from battlelog_pipelines.statistics import strength
from battlelog_pipelines.statistics.intervals import ENOUGH_GAMES, Z
from battlelog_pipelines.statistics.stakes import stakes
from battlelog_schemas.tables import TABLES

SUMMED = (
    *("hit_rolls", "hits", "expected_hits", "wound_rolls", "wounds", "expected_wounds"),
    *("unsaved_wounds", "expected_unsaved", "serious_injuries", "out_of_action"),
)


def load(warehouse):
    """Each game, with its rows of every other table as attributes such as `all_sides`."""
    rows = {name: warehouse.connection.table(name).to_arrow_table().to_pylist() for name in TABLES}
    games = {
        row["game_id"]: SimpleNamespace(**row, **{f"all_{name}": [] for name in TABLES})
        for row in rows["games"]
    }
    for name in TABLES.keys() - {"games", "set_aside"}:
        for row in rows[name]:
            getattr(games[row["game_id"]], f"all_{name}").append(SimpleNamespace(**row))
    return list(games.values())


def chosen(games, selection):
    def passes(game):
        ratings = [side.rating for side in game.all_sides]
        return (
            (game.rules, game.origin == "simulated") == (selection.rules, selection.simulated)
            and not (game.void or game.bye)
            and selection.event in (None, game.event)
            and (not selection.since or (game.date and game.date >= selection.since))
            and (not selection.min_rating or all((rating or 0) >= selection.min_rating for rating in ratings))
        )

    return list(filter(passes, games))


def brought(game, kind):
    """The side, model, name and cost of each thing of one kind."""
    costs = {model.model: model.cost for model in game.all_models}
    if kind == "type":
        return [(model.side, model.model, model.type.lower(), model.cost) for model in game.all_models]
    kit = [item for item in game.all_kit if item.kind == kind]
    return [(i.side, i.model, i.name.lower(), costs[i.model] if kind == "skill" else i.cost) for i in kit]


def had(game, side, kind):
    if kind in ("gang", "player"):
        return {getattr(side, kind)} - {None}
    return {name for owner, _, name, _ in brought(game, kind) if owner == side.side}


def contested(games, kind):
    listed = kind in (None, "gang", "player")
    return [
        game for game in games if game.counted and (listed or all(side.models for side in game.all_sides))
    ]


def records(games, kind):
    found = defaultdict(Counter)
    for game in contested(games, kind):
        for name in set().union(*(had(game, side, kind) for side in game.all_sides)):
            points = [side.points for side in game.all_sides if name in had(game, side, kind)]
            result = "mirrors" if len(points) > 1 else {1: "wins", 0.5: "draws", 0: "losses"}[points[0]]
            found[name].update({"games": 1, "points": fmean(points), result: 1})
            found[name]["unmatched"] += len(points) < len(game.all_sides)
    return found


def attacks_of(game, kind, name):
    if kind == "skill":
        bearers = {model for _, model, skill, _ in brought(game, kind) if skill == name}
        return [attack for attack in game.all_attacks if attack.model in bearers]
    return [attack for attack in game.all_attacks if (getattr(attack, kind) or "").lower() == name]


def use(attacks):
    return {
        "attacks": len(attacks),
        "attacks_with_dice": sum(attack.dice_logged for attack in attacks),
        "ran_dry": sum(attack.dice_logged and attack.ran_dry for attack in attacks),
    } | {column: sum(getattr(attack, column) or 0 for attack in attacks) for column in SUMMED}


def band(attack):
    near = max(ceil((attack.range or 0) / 6) - 1, 0) * 6
    return "Not noted" if attack.range is None else f"{near} to {near + 6}"


def worth(games, kind, name):
    logged = copies = priced = spent = casualties = 0
    for game in games:
        costs = [cost for _, _, each, cost in brought(game, kind) if each == name]
        if costs and game.detail != "result":
            logged, copies = logged + 1, copies + len(costs)
            if None not in costs:
                priced, spent = priced + len(costs), spent + sum(costs)
                casualties += use(attacks_of(game, kind, name))["out_of_action"] * (sum(costs) > 0)
    value = 100 * casualties / spent if spent else None
    return {
        "games_logged": logged,
        "copies": copies,
        "cost": spent / priced if priced else None,
        "casualties_per_100": value,
    }


def luck(game, side):
    """The luck of each of a side's rolls that has a stake."""
    worths = {(stake["purpose"], stake["face"]): stake["gain"] for stake in stakes(game.rules)}
    sides = {model.model: model.side for model in game.all_models}
    for roll in (roll for roll in game.all_rolls if roll.side == side.side):
        face = (roll.purpose, (roll.first_faces or roll.faces)[0])
        if (roll.purpose, None) in worths and None not in (roll.passed, roll.chance):
            throws = [passed for passed in (roll.passed, roll.first_passed) if passed is not None]
            yield worths[roll.purpose, None] * sum(passed - roll.chance for passed in throws)
        elif face in worths and len(roll.faces) == 1:
            yield worths[face] * (1 if sides.get(roll.about, side.side) == side.side else -1)


def confounded(games, chooser, kind):
    taken, evidence = defaultdict(list), Counter()
    for game in contested(games, kind):
        for side in game.all_sides:
            stranger = (game.game_id, side.seat) if chooser == "player" else None
            taken[getattr(side, chooser) or stranger].append(had(game, side, kind))
    for choices in taken.values():
        for name, count in Counter(name for names in choices for name in names).items():
            evidence[name] += count * (1 - count / len(choices))
    return {name for name in records(games, kind) if evidence[name] < 5}


def adjusted(games, kind=None):
    """Each gang's or item's estimate and interval, from a dense design with a row for each pair of sides."""
    games = contested(games, kind)
    entrants = [(game, side) for game in games for side in game.all_sides]
    gangs = list({side.gang for _, side in entrants})
    items = (
        [name for name, r in records(games, kind).items() if r["unmatched"] >= ENOUGH_GAMES] if kind else []
    )
    names = [side.player or (game.game_id, side.seat) for game, side in entrants]
    who = np.array([[name == player for player in dict.fromkeys(names)] for name in names], dtype=float)
    choices = np.array(
        [
            [*(s.gang == gang for gang in gangs), *(item in had(g, s, kind) for item in items)]
            for g, s in entrants
        ],
        dtype=float,
    )
    affinities = who @ (who.T @ choices / who.sum(axis=0)[:, None])
    rows = []
    for (one, (game, a)), (two, (other, b)) in combinations(enumerate(entrants), 2):
        if game is other and (a.points != b.points or len({side.points for side in game.all_sides}) == 1):
            gap = log(a.rating / b.rating) if a.rating and b.rating else 0
            terms = [
                *choices[one] - choices[two],
                gap,
                *affinities[one] - affinities[two],
                *who[one] - who[two],
            ]
            score = 0.5 if a.points == b.points else a.points > b.points
            rows.append([score, 1 / (len(game.all_sides) - 1), *terms])
    table = np.array(rows)
    mode, covariance = _tuned(table[:, 2:], table[:, 0], table[:, 1], len(gangs), len(items))

    def interval(weights):
        contrast = np.array([weights.get(column, 0.0) for column in range(len(mode))])
        return expit(contrast @ mode + Z * np.sqrt(contrast @ covariance @ contrast) * np.array([0, -1, 1]))

    if kind:
        return {item: interval({column: 1}) - 0.5 for column, item in enumerate(items, len(gangs))}
    played = records(games, "gang")
    average = [gang for gang in played if played[gang]["games"] >= ENOUGH_GAMES]
    average = average if len(average) > 1 else list(played)
    return {
        gang: interval(
            {at: (each == gang) - (each in average) / len(average) for at, each in enumerate(gangs)}
        )
        for gang in played
    }


def _tuned(plain, scores, plain_weights, gangs, items):
    own, first = gangs + items + 1, 2 * (gangs + items) + 1
    priors = [strength.GANG_SPREAD, strength.ITEM_SPREAD, strength.RATING_SPREAD]
    priors += [strength.GANG_AFFINITY_SPREAD, strength.ITEM_AFFINITY_SPREAD, strength.INITIAL_PLAYER_SPREAD]
    spreads = np.repeat(priors, [gangs, items, 1, gangs, items, plain.shape[1] - first])
    design, weights, mode = plain, plain_weights, np.zeros(len(spreads))
    for _ in range(7):
        for _ in range(8):
            chances = expit(design @ mode)
            curvature = design.T * (weights * chances * (1 - chances)) @ design + np.diag(spreads**-2)
            mode -= np.linalg.solve(curvature, design.T @ (weights * (chances - scores)) + mode / spreads**2)
        variances, skills = 1 / curvature.diagonal()[first:], mode[first:]
        measured = np.sum(1 - variances / spreads[first:] ** 2)
        spreads[first:] = np.sqrt((skills @ skills + 3 * priors[5] ** 2) / (measured + 3))
        stretch = np.maximum(1, abs(mode[:gangs] + mode[own : own + gangs]) / np.hypot(priors[0], priors[3]))
        spreads[:gangs], spreads[own : own + gangs] = priors[0] * stretch, priors[3] * stretch
        scales = 1 / np.sqrt(1 + np.pi * abs(plain[:, first:]) @ variances / 8)
        design, weights = plain * scales[:, None], plain_weights / scales
    return mode, np.linalg.inv(curvature)
