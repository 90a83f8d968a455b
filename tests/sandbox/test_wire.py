import json

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from kmeansgrader.sandbox import wire

LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4)
ARRAYS = arrays.arrays(
    arrays.integer_dtypes() | arrays.floating_dtypes() | arrays.boolean_dtypes(),
    arrays.array_shapes(min_dims=0, min_side=0, max_side=3),
)


@given(st.recursive(LEAVES | ARRAYS, lambda x: st.lists(x) | st.tuples(x, x), max_leaves=6))
def test_plain_values_arrive_as_they_left(value):
    assert repr(wire.decode(wire.encode(value, id), id)) == repr(value)


def test_other_objects_arrive_as_a_name_only():
    sent = [object(), np.array([1, None]), range(2), np.uint8(7)]
    assert wire.decode(wire.encode(sent, id), id) == [wire.Opaque("object"), [1, None], [0, 1], 7]


TAGS = st.sampled_from(["tuple", "dict", "function", "opaque", "array"])
PARTS = st.sampled_from(["<f8", "|O8", "<U1", "|u1", "<i3", "AAAAAAAAAAA="]) | LEAVES
FORGED = st.recursive(PARTS, lambda x: st.lists(x, max_size=3) | st.dictionaries(TAGS, x))


@given(st.binary() | FORGED.map(lambda value: json.dumps(value).encode()))
def test_any_message_is_plain_or_refused(message):
    try:
        value = wire.decode(message, lambda number: None)
    except ValueError as error:
        assert str(error)
    else:
        assert "dtype=object" not in repr(value)
