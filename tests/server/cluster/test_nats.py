"""The queue of jobs on several NATS servers, and what a node says when NATS fails it."""

import asyncio
from contextlib import asynccontextmanager, suppress

import nats
import pytest
from prometheus_client import REGISTRY

from fogline_server.cluster import bus as bus_module
from fogline_server.cluster.bus import NatsBus
from fogline_server.cluster.queue import CONSUMER, STREAM, WorkQueue
from tests.harness import Server
from tests.polling import eventually_async
from tests.services import Nats, three_nats_servers


@asynccontextmanager
async def connected(server):
    client = await nats.connect(server.url, allow_reconnect=False)
    try:
        yield client
    finally:
        await client.close()


async def until_replicated(server, count):
    async def is_replicated():
        with suppress(nats.errors.Error, TimeoutError):
            async with connected(server) as client:
                manager = client.jetstream(timeout=1)
                parts = [manager.stream_info(STREAM), manager.consumer_info(STREAM, CONSUMER)]
                return all(
                    part.cluster.leader
                    and sum(bool(copy.current) for copy in part.cluster.replicas or ()) == count - 1
                    for part in await asyncio.gather(*parts)
                )
        return False

    await eventually_async(is_replicated)


def counted(name, cause):
    return REGISTRY.get_sample_value(f"fogline_{name}_total", {"cause": cause}) or 0


async def test_new_matches_start_after_the_loss_of_the_leader_of_three_servers(tmp_path, postgres):
    with three_nats_servers(tmp_path) as servers:
        urls = ",".join(server.url for server in servers)
        site = {"database_url": postgres.new_database(), "nats_url": urls, "nats_replicas": 3}
        with Server(tmp_path, games="pennies", **site) as node:
            await until_replicated(servers[0], 3)
            async with connected(servers[0]) as client:
                stream = await client.jetstream().stream_info(STREAM)
            servers[int(stream.cluster.leader.removeprefix("server-"))].kill()
            match = node.start_match("pennies", ["house:random"] * 2, config={"rounds": 2})
            assert node.wait_until_over(match)["status"] == "finished"


@pytest.mark.slow
async def test_replicas_are_raised_with_a_warning_and_never_lowered(tmp_path, caplog):
    async def replicas_after_asking_for(count):
        async def prepared():
            with suppress(nats.errors.Error, TimeoutError):
                await WorkQueue(client, lambda: None, count).prepare()
                return await client.jetstream(timeout=1).stream_info(STREAM)
            return None

        return (await eventually_async(prepared)).config.num_replicas

    with three_nats_servers(tmp_path) as servers:
        async with connected(servers[0]) as client:
            assert await replicas_after_asking_for(1) == 1
            assert "delete the stream" not in caplog.text
            assert await replicas_after_asking_for(3) == 3
            assert "delete the stream FOGLINE_JOBS" in caplog.text
            assert await replicas_after_asking_for(1) == 3


@pytest.mark.slow
async def test_a_job_that_cannot_be_queued_is_logged_but_a_repeated_one_is_not(tmp_path, caplog):
    with Nats(tmp_path) as server:
        async with connected(server) as client:
            queue = WorkQueue(client, lambda: None)
            await queue.prepare()
            for _ in range(2):
                await queue.offer("job")
            assert not caplog.text
            await client.jetstream().delete_stream(STREAM)
            before = counted("offer_failures", "NoStreamResponseError")
            await queue.offer("job")
    assert "jobs could not be queued" in caplog.text
    assert counted("offer_failures", "NoStreamResponseError") == before + 1


@pytest.mark.slow
async def test_a_job_that_came_too_late_for_a_stopping_node_is_given_back(tmp_path, monkeypatch):
    monkeypatch.setattr("fogline_server.cluster.queue.LEASE_S", 3600)
    with Nats(tmp_path) as server:
        async with connected(server) as one, connected(server) as other:
            stopping, staying = WorkQueue(one, lambda: None), WorkQueue(other, lambda: None)
            for queue in (stopping, staying):
                await queue.prepare()
            await stopping.offer("held")
            assert await eventually_async(stopping.take) == "held"
            # As when the node is stalled: its wait ends, and the answer is still to come.
            subscription = stopping._subscription
            await one.publish(subscription._nms, b"1", subscription._deliver)
            await stopping.offer("late")
            await eventually_async(lambda: subscription.pending_msgs)
            await stopping.release_all()
            taken = {await eventually_async(staying.take, 30) for _ in range(2)}
    assert taken == {"held", "late"}


async def test_every_dropped_message_is_counted_and_few_are_logged(monkeypatch, caplog):
    class Closed:
        max_payload = 1000

        async def publish(self, *_, **__):
            raise nats.errors.ConnectionClosedError

    monkeypatch.setattr(bus_module, "_MAX_UNSENT", 3)
    bus, causes = NatsBus(Closed()), ("unsent", "backlog")
    before = [counted("bus_drops", cause) for cause in causes]
    for _ in range(10):
        bus.publish("player.ada", {"view": "a secret"})
    sending = asyncio.create_task(bus.run())
    await bus.flush()
    sending.cancel()
    assert [counted("bus_drops", cause) for cause in causes] == [before[0] + 3, before[1] + 7]
    assert caplog.messages == ["messages between nodes were dropped: 1 for backlog"]
