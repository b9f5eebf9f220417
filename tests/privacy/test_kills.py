from tests.support import kills


def test_a_kill_during_each_job_loses_nothing(tmp_path):
    killed = {name: count for name, count, _ in kills.stress(tmp_path, kills=1, seed=3, each=300)}
    assert killed == dict.fromkeys(kills.JOBS, 1)
