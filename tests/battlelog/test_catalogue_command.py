import battlelog


def test_json_has_the_promised_rows(cli):
    listed = cli("catalogue", "--json").json
    [queen] = [row for row in listed["fighters"] if (row["gang"], row["type"]) == ("Escher", "Gang Queen")]
    assert queen["profile"] == {
        "M": 5,
        "WS": 3,
        "BS": 3,
        "S": 3,
        "T": 3,
        "W": 2,
        "I": 2,
        "A": 3,
        "Ld": 5,
        "Cl": 5,
        "Wil": 6,
        "Int": 7,
    }
    assert {tuple(row["profile"]) for row in listed["fighters"]} == {tuple(queen["profile"])}
    weapons = {(row["name"], row["profile"]): row for row in listed["weapons"]}
    assert len(weapons) == len(listed["weapons"])
    cells = (
        "range_short",
        "range_long",
        "acc_short",
        "acc_long",
        "strength",
        "ap",
        "damage",
        "ammo",
        "traits",
    )
    maximal = [12, 24, 1, None, 7, -2, 3, 5, ["Unstable", "Scarce"]]
    assert [weapons["plasma gun", "maximal"][cell] for cell in cells] == maximal
    assert (weapons["autocannon", ""]["source"], weapons["autocannon", ""]["page"]) == ("outside", None)
    assert (weapons["shotgun", "acid"]["optional"], weapons["shotgun", "acid"]["page"]) == (True, 177)


def test_the_tables_read_like_the_book(cli):
    lines = [" ".join(line.split()) for line in cli("catalogue").out.splitlines()]
    assert "Escher Gang Queen Leader 5 3+ 3+ 3 3 2 2+ 3 5+ 5+ 6+ 7+ 125 156" in lines
    assert "stub gun (dum-dum) 5 10 +1 - 4 - 1 4+ Limited, Sidearm +5 177" in lines
    assert "flak armour armour 6+, 5+ against blasts 10 179" in lines


def test_a_search_keeps_a_gang_or_part_of_a_name(cli):
    assert {row["gang"] for row in cli("catalogue", "van", "saar", "--json").json["fighters"]} == {"Van Saar"}
    assert {row.name for row in battlelog.catalogue("Stub-Can").weapons} == {"stub cannon"}
    assert 'Nothing in the catalogue has "zzz"' in cli("catalogue", "zzz").out


def test_the_clubs_file_is_listed_and_its_mistakes_are_refused(cli, data):
    data.mkdir()
    (data / "catalogue.toml").write_text("[gear.respirator]\ncost = 99")
    rows = cli("catalogue", "respirator", "--json").json["gear"]
    assert (rows[0]["cost"], rows[0]["source"]) == (99, "club")
    (data / "catalogue.toml").write_text("[gear.respirator]\nprice = 99")
    run = cli("catalogue", "--json")
    assert (run.status, run.out) == (2, "")
    assert 'gear.respirator: "price" is not a key' in run.err


def test_a_type_shows_its_skill_sets_and_equipment_list(cli):
    lines = [" ".join(line.split()) for line in cli("catalogue", "tek").out.splitlines()]
    assert "Tek Shooting, Savant Combat, Cunning" in lines
    assert "laspistol weapon 5" in lines
    assert cli("catalogue", "van", "saar", "--json").json["offers"] == []


def test_the_trading_post_and_the_black_market_are_listed_apart(cli):
    legal, illegal = (
        " ".join(cli("catalogue", name).out.split()) for name in ("trading post", "black market")
    )
    assert "boltgun weapon 55 Rare (8)" in legal and "Illegal" not in legal
    assert "stub gun: warp ammunition +15 Illegal (10)" in illegal
    assert "Ambot" in [row.type for row in battlelog.catalogue("any gang").fighters]
