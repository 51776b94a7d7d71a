"""How often the moving arm's lookout looks."""

from unittest import mock

from tests.support.rigs import bench
from ttt_pi.control.body import lookout
from ttt_pi.sim.clock import simulate
from ttt_pi.sim.rig.wear import WearLevel
from ttt_pi.sim.rig.whole import RigSpec


async def looks_in_a_move(is_doubtful):
    guard = mock.Mock(is_doubtful=is_doubtful, **{"sees_hand.return_value": False})
    async with bench(RigSpec(1, wear=WearLevel.NONE)) as b:
        await b.person.set_out_pieces()
        await b.person.select_mode("black")
        with mock.patch.object(lookout, "HandGuard", return_value=guard):
            await b.go()
    return guard.sees_hand.call_count


def test_it_does_not_pause_while_a_speck_shows_on_the_persons_side():
    usual, in_doubt = (simulate(looks_in_a_move(doubt)) for doubt in (False, True))
    assert in_doubt > 1.5 * usual > 0
