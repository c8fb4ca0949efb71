import asyncio

from fogline_server.workers.fair_queue import FairQueue


async def served_in_order(queue, jobs):
    """`jobs` are each a user and the seconds that it takes, and all are asked for at once."""
    order = []

    async def run(user, seconds):
        await queue.acquire(user)
        order.append(user)
        await asyncio.sleep(0)
        queue.release(user, seconds)

    await asyncio.gather(*(run(*job) for job in jobs))
    return "".join(order)


async def test_users_share_the_time_however_many_jobs_each_has_asked_for():
    jobs = [("A", 3)] * 4 + [("b", 1)] * 6
    assert await served_in_order(FairQueue(1), jobs) == "AbbbAbbbAA"


async def test_one_user_leaves_the_second_lane_to_others():
    queue = FairQueue(2)
    await queue.acquire("greedy")
    second = asyncio.create_task(queue.acquire("greedy"))
    await asyncio.wait_for(queue.acquire("modest"), 60)
    assert not second.done()
    queue.release("greedy", 1)
    await second


async def test_a_job_that_is_called_off_gives_up_its_turn():
    queue = FairQueue(1)
    await queue.acquire("first")
    waiting, admitted = (asyncio.create_task(queue.acquire(user)) for user in "wa")
    await asyncio.sleep(0)
    waiting.cancel()
    queue.release("first", 1)
    admitted.cancel()
    await asyncio.gather(waiting, admitted, return_exceptions=True)
    assert await served_in_order(queue, [("x", 1)]) == "x"
