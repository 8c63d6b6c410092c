"""The sparse short cuts, against the plain formulas."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.sparse import csr_array

from burstmap.detection.stories.tables import ONE_TERM, likeness, strongest

tables = arrays(
    np.float32, array_shapes(min_dims=2, max_dims=2), elements=st.sampled_from([0, 0, 2**-50, 0.25, 1])
)


@given(tables, st.integers(1, 4))
def test_the_strongest_come_first_and_of_equals_the_leftmost(table, k):
    padded = np.hstack([table, np.zeros((len(table), k))])
    order = np.argsort(-padded, axis=1, kind="stable")[:, :k]
    wanted = np.take_along_axis(padded, order, axis=1)
    columns, values = strongest(csr_array(table), k)
    assert np.array_equal(values, wanted)
    assert np.array_equal(columns, order * (wanted > 0))


@given(tables)
def test_likeness_counts_a_product_less_the_more_one_term_makes_it(table):
    products = table @ table[::-1].T
    from_one_term = table**2 @ table[::-1].T ** 2 / (products**2 + 1e-12)
    wanted = products * (ONE_TERM + 2 * (1 - from_one_term)).clip(ONE_TERM, 1)
    np.testing.assert_allclose(
        likeness(csr_array(table), csr_array(table[::-1])).toarray(), wanted, atol=1e-5
    )
