from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import ThreadpoolController

import isoline
from isoline.estimators.threads import one_thread


def threads():
    return {library["num_threads"] for library in ThreadpoolController().select(user_api="blas").info()}


def test_a_programs_own_number_of_threads_is_given_back():
    model = isoline.load("weld-c")
    with ThreadpoolController().limit(limits=2, user_api="blas"):
        with one_thread():
            assert 1 in threads()
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda _: model.surface("yield_strength", "Mn", "C"), range(40)))
        assert threads() == {2}
