"""DataFrames and arrays, going in and coming out."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sandtable_sim as st

SHEET = "Unit,Cost,HP,Attack,Armor,Bonus,Reload\nPikeman,60,55,5,,Knight +20,1.125\nKnight,135,100,10,2,,1.8\n"
FEW = {"battles": 20, "army": ["3 pikeman", "2 knight"]}


def test_flags_and_counts_have_their_types():
    result = st.matchups(kinds="marine,tank", battles=100)
    frame = result.to_pandas()
    assert [frame[name].dtype.kind for name in ("exact", "battles", "mean")] == ["b", "i", "f"]
    assert 0 < len(frame[frame.exact == True]) < len(frame)  # noqa: E712
    assert result.to_polars().schema["exact"] == pl.Boolean
    assert result.to_numpy().dtype["battles"].kind == "i"
    swept = st.sweep(vary={"marine.hp": (30, 31)}, metric="duel.marine.tank").to_pandas()
    assert [kind.kind for kind in swept.dtypes] == ["i", "f", "f", "f"]


def swept(given, field="marine.hp"):
    return [point["set"][field] for point in st.sweep(vary={field: given}, metric="duel.marine.tank")["points"]]


@pytest.mark.filterwarnings("error")
def test_an_array_is_its_values_and_a_list_keeps_its_released_meaning():
    for given in [st.values([20, 40, 80]), np.array([20, 40, 80]), pd.Series([20.0, 40, 80]), pl.Series([20, 40, 80])]:
        assert swept(given) == [20, 40, 80]
    assert swept(np.arange(20, 61, 40)) == [20, 60]
    assert swept(st.values([False, True]), "tank.patrols") == [False, True]
    assert swept((20, 22)) == [20, 21, 22]
    with pytest.warns(UserWarning, match=r"values\(\[20, 22\]\)") as caught:
        assert swept([20, 22]) == [20, 21, 22]
    assert caught[0].filename == __file__
    with pytest.raises(st.InputError, match=r"values\(\[20, 40, 80\]\)"):
        swept([20, 40, 80])


@pytest.mark.filterwarnings("error")
def test_a_frame_is_a_sheet(tmp_path):
    (tmp_path / "units.csv").write_text(SHEET.replace("1.125", "1.1250"))
    expected = st.matchups(tmp_path / "units.csv", **FEW)["metrics"]
    frame = pd.read_csv(io.StringIO(SHEET))
    for given in [frame, frame.set_index("Unit"), frame.convert_dtypes(), pl.read_csv(io.StringIO(SHEET))]:
        assert st.matchups(given, **FEW)["metrics"] == expected

    model = {"game": "roster", "unit": {"hp": "hp", "cost": "cost"}, "weapons": {"main": {"damage": "attack"}}}
    of_file = st.matchups(model | {"sheet": str(tmp_path / "units.csv")}, **FEW)["metrics"]
    assert st.matchups(model | {"sheet": frame}, **FEW)["metrics"] == of_file != expected

    arena = pd.DataFrame({"kind": ["marine", "tank"], "hp": [40, None], "ap": [None, 31]})
    assert (
        st.compare("arena", arena, battles=5)["edits"]
        == st.compare(set=["marine.hp=40", "tank.ap=31"], battles=5)["edits"]
    )


def test_a_frame_is_a_log_of_matches():
    log = pd.DataFrame({"a": ["x"] * 4, "b": ["y"] * 4, "a_won": [True, True, True, False]})
    result = st.matchups(results=log)
    assert result["metrics"]["duel.x.y"]["mean"] == 0.75
    assert result.to_pandas("pairs")["battles"].tolist() == [4]
