import json

import pytest
import sandtable_sim as st


@pytest.mark.parametrize("game", ["arena", "ants", "artillery", "rts", "dungeon"])
def test_stepping_ends_as_the_command_line_does(game, command_line):
    simulation = st.Simulation(game, seed=4)
    while not simulation.is_over:
        simulation.step()
    assert simulation.outcome == json.loads(command_line("run", game, "--seed", "4", "--json").stdout)
    assert simulation.image().shape[2] == 3


def test_an_order_steers_a_unit_and_leaves_a_copy_alone():
    simulation = st.Simulation({"units": [{"kind": "marine", "at": [0, 0]}, {"kind": "turret", "at": [9, 7]}]})
    before = simulation.copy()
    (order,) = (order for order in simulation.legal_orders(0) if "east" in order)
    events = simulation.step({0: order})
    assert [event["what"] for event in events] == ["moved"]
    assert (simulation.state["units"][0]["at"], before.state["units"][0]["at"]) == ([1, 0], [0, 0])
    with pytest.raises(st.InputError):
        simulation.step({0: "dance"})
    assert simulation.frame == 1
