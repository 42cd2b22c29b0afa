"""Lists of lists, as flat arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

Array = NDArray[Any]


def spread(counts: Array) -> tuple[Array, Array]:
    """For lists of these lengths laid end to end: each item's list, and its place in that list."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]


def starts(owners: Array, count: int) -> Array:
    """Where each owner's items begin once they are sorted by owner, and then where the last one's end."""
    return np.concatenate([[0], np.cumsum(np.bincount(owners, minlength=count))])


def gather(first: Array, owners: Array) -> tuple[Array, Array]:
    """The items of some owners, given their `starts`: each one's place in `owners`, and its index."""
    owner, place = spread(first[owners + 1] - first[owners])
    return owner, first[owners][owner] + place


def least(owners: Array, costs: Array) -> Array:
    """The index of each owner's cheapest item, in order of owner."""
    order = np.lexsort((costs, owners))
    return order[np.flatnonzero(np.diff(owners[order], prepend=-1))]


def distinct(values: Array) -> Array:
    """As `np.unique`, which hashes integers and takes many times as long."""
    ordered = np.sort(values)
    return ordered[np.flatnonzero(np.diff(ordered, prepend=ordered[:1] - 1))]


def graph(tails: Array, heads: Array, count: int, weights: Array | None = None) -> "csr_array[np.float64]":
    """A directed graph, from edges sorted by tail."""
    data = np.ones(len(tails)) if weights is None else weights
    return csr_array((data, heads.astype(np.int32), starts(tails, count).astype(np.int32)), shape=(count, count))


def cross(first: Array, second: Array) -> Array:
    """Positive where the second vector points to the left of the first."""
    product: Array = first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]
    return product


def norm(vectors: Array) -> Array:
    lengths: Array = np.hypot(vectors[..., 0], vectors[..., 1])
    return lengths


def shortest(network: "csr_array[np.float64]", start: int) -> tuple[Array, Array]:
    """The cost of getting to each node, and the node before it on the way."""
    cost, previous = dijkstra(network, indices=[start], return_predecessors=True)
    return cost[0], previous[0]
