"""Graphs, links and the rows by move and by symmetry, against every order of the vertices."""

from itertools import pairwise, permutations

import networkx
import pytest

import destrier


def paths(graph):
    orders = permutations(graph)
    return [own for own in orders if all(graph.has_edge(*link) for link in pairwise(own))]


@pytest.mark.parametrize("seed", range(14))
def test_a_networkx_graph_has_the_paths_that_trying_every_order_finds(seed):
    graph = networkx.gnp_random_graph(1 + seed % 7, 0.6, seed=seed)
    expected = sorted([str(vertex) for vertex in path] for path in paths(graph))
    assert destrier.count(graph=graph).total == len(expected)
    assert sorted(tour.squares for tour in destrier.tours(graph=graph)) == expected
    assert bool(destrier.solve(graph=graph)) == bool(expected)


def test_vertices_are_given_as_themselves():
    grid = networkx.grid_2d_graph(2, 3)
    from_corner = [path for path in paths(grid) if path[0] == (0, 0)]
    assert destrier.count(graph=grid, start=(0, 0)).total == len(from_corner)
    assert destrier.check(from_corner[0], graph=grid)
    assert destrier.check(destrier.solve(graph=grid), graph=grid)
    assert destrier.hint(graph=grid, played=[(0, 0)]).moves == ["(0, 1)", "(1, 0)"]
    rung = [((0, 1), (1, 1))]
    used, avoided = destrier.count(graph=grid, use=rung), destrier.count(graph=grid, avoid=rung)
    assert (used.total, avoided.total) == (4, 12)


def test_pairs_are_a_graph_and_a_directed_one_is_refused():
    counts = destrier.count(graph=[("=a", "b"), ("b", 3)])
    assert {row["square"]: row["total"] for row in counts.rows} == {"=a": 1, "b": 0, "3": 1}
    with pytest.raises(ValueError, match="directed"):
        destrier.count(graph=networkx.DiGraph([(1, 2)]))


def test_rows_by_move_and_by_symmetry():
    for row in destrier.count("3x4", by="move").rows:
        assert destrier.count("3x4", use=[(row["from"], row["to"])]).total == row["tours"]
    classes = destrier.count(kind="closed", by="symmetry").rows
    assert [row["closed"] for row in classes] == [1223, 17, 5]
