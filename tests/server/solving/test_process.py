import os

from basepyramid_server.solving.process import SolverProcess


async def test_solver_gives_way_to_its_node_and_is_out_of_reach_of_ctrl_c(stack):
    """Linux compares priorities only within a session, and a terminal signals a process group."""
    stack.push_async_callback((solver := SolverProcess()).stop)
    assert await solver.call(os.getpriority, os.PRIO_PROCESS, 0) > os.getpriority(
        os.PRIO_PROCESS, 0
    )
    assert await solver.call(os.getsid, 0) == os.getsid(0)
    assert await solver.call(os.getpgrp) != os.getpgrp()
