"""A hypothesis strategy for whatever can happen to a notebook's cells."""

from dataclasses import replace

from hypothesis import strategies as st


@st.composite
def mangled(draw, released):
    """Cells dropped, copied, shuffled, retyped, stripped and typed into; and the words typed."""
    edit = st.tuples(
        st.sampled_from(released),
        st.sampled_from(["{old}", "{old}\n\n{new}", "{old} {new}", "{new}\n{old}", "{new}"]),
        st.sampled_from([{}, {"id": "0a1b2c3d"}, {"grade_id": ""}, {"id": "", "grade_id": ""}]),
        st.sampled_from([{}, {}, {"kind": "code"}, {"kind": "markdown"}, {"kind": "raw"}]),
    )
    cells, typed = [], []
    for n, (cell, form, ids, kind) in enumerate(draw(st.lists(edit, min_size=10, max_size=60))):
        word = f"zebra{n}x"
        cells.append(replace(cell, source=form.format(old=cell.source, new=word), **ids, **kind))
        typed += [word] if "{new}" in form else []
    return cells, typed
