from hypothesis import strategies as st

EDGES = [-1, 0, 1, 2, 255, 2**31, 2**63 - 1, 2**64 - 1, -(2**63), 1e308, 0.5, "", "\0", "full"]
JUNK = st.recursive(
    st.none() | st.booleans() | st.sampled_from(EDGES) | st.integers(-9, 300) | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=4), inner, max_size=3)
    ),
    max_leaves=5,
)


def damage(data, document):
    """Replace, remove or repeat one part of `document`, at any depth."""
    parent = document
    while True:
        keys = list(parent) if isinstance(parent, dict) else range(len(parent))
        key = data.draw(st.sampled_from(keys))
        child = parent[key]
        if not (child and isinstance(child, dict | list) and data.draw(st.integers(0, 5))):
            break
        parent = child
    how = data.draw(st.sampled_from(["replace", "replace", "remove", "repeat"]))
    if how == "remove":
        del parent[key]
    elif how == "repeat" and isinstance(parent, list):
        parent.insert(key, child)
    else:
        parent[key] = data.draw(JUNK)
