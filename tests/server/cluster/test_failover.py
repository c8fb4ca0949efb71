"""Three nodes on a real NATS and PostgreSQL, of which one after another fails."""

import asyncio
import signal

import pytest

from tests.guarantees.recording_bots import recording_bots
from tests.services import cluster

#: The promise is 15 s.
RESUMES_WITHIN_S = 15


@pytest.fixture
def site(tmp_path, postgres):
    with cluster(tmp_path, postgres, 2000, 2000, 2000) as running:
        yield running


async def begin(pair, nodes, rounds=150):
    for number in range(9):
        pair.start_match(nodes[number % len(nodes)], rounds)
    await pair.until_all_advance()
    assert all(node.metric("live_matches") for node in nodes), "every node has its share"


async def test_a_killed_nodes_matches_go_on_elsewhere(site):
    nodes, _ = site
    async with recording_bots(*nodes) as pair:
        await begin(pair, nodes)
        nodes[2].kill()
        await pair.until_all_advance(within=RESUMES_WITHIN_S)
        await pair.verify(nodes[0])


async def test_a_node_that_was_frozen_past_its_lease_writes_and_sends_nothing(site):
    nodes, _ = site
    async with recording_bots(*nodes, pace=0.005) as pair:
        await begin(pair, nodes)
        nodes[2].process.popen.send_signal(signal.SIGSTOP)
        await pair.until_all_advance(within=RESUMES_WITHIN_S)
        nodes[2].process.popen.send_signal(signal.SIGCONT)
        await pair.verify(nodes[2])
    assert nodes[2].metric("live_matches") == 0


@pytest.mark.parametrize("lose_data", [False, True])
async def test_a_restart_of_nats_loses_no_match(site, lose_data):
    nodes, nats = site
    async with recording_bots(*nodes) as pair:
        await begin(pair, nodes)
        nats.kill(lose_data=lose_data)
        await asyncio.sleep(2)
        pair.start_match(nodes[0], 10)
        nats.start()
        await pair.verify(nodes[1])


async def test_a_rolling_upgrade_interrupts_no_match(site):
    nodes, _ = site
    async with recording_bots(*nodes, pace=0.005) as pair:
        await begin(pair, nodes, rounds=200)
        for node in nodes:
            await asyncio.to_thread(node.stop)
            await pair.until_all_advance(within=4)  # sooner than a lease could run out
            await asyncio.to_thread(node.start)
            pair.start_match(node, 100)
        await pair.verify(nodes[0])
