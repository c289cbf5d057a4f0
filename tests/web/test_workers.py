from threadpoolctl import threadpool_info

from pacbayes.web.workers import Workers


def test_a_workers_linear_algebra_keeps_to_one_thread():
    pools = Workers().submit(threadpool_info).result(60)
    assert all(pool["num_threads"] == 1 for pool in pools)
