"""Environments for learning agents: Gymnasium for four games, and PettingZoo for the arena."""

import gymnasium

from sandtable_sim.envs._arena import ArenaEnv, ArenaVectorEnv

__all__ = ["ArenaEnv", "ArenaVectorEnv"]

for _name, _game in {"Dungeon": "dungeon", "Ants": "ants", "Artillery": "artillery", "Vulture": "rts"}.items():
    gymnasium.register(
        f"sandtable/{_name}-v0",
        entry_point="sandtable_sim.envs._gym:GameEnv",
        vector_entry_point="sandtable_sim.envs._gym:GameVectorEnv",
        kwargs={"game": _game},
    )
