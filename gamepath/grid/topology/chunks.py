"""Labelling regions a chunk at a time, so that a far-reaching edit needs no flood of the grid.

The grid is cut into chunks of 32×32 cells. A *piece* is a set of cells that are joined within one
chunk, and a *seam* joins two pieces across a chunk's border. Only edited chunks are surveyed again.
Union-find over the pieces then gives the regions, and only chunks whose labels change are written.
"""

from typing import Any

import numpy as np

from gamepath._compile import Array, allocating_kernel, inline_kernel
from gamepath._compile.handle import Handle
from gamepath.grid.topology.regions import CHUNK, CHUNK_BITS, Regions, fresh_label
from gamepath.grid.topology.terrain import Terrain, first_move, two_way_moves

# A piece's key is its chunk's number, followed by its own number in that chunk, from 1 up.
_PIECE_BITS = 2 * CHUNK_BITS + 1
_PIECE_MASK = (1 << _PIECE_BITS) - 1
# Each cell has at most four moves to earlier cells, and none is longer than two cells.
_MOST_SEAMS = 4 * 2 * 3 * CHUNK
# Each region that an edit cuts off takes a new label, so they are counted afresh now and then.
_SPARE_LABELS = 4096
_KEPT, _UNIFORM, _MIXED = range(3)


class ChunkGraph:
    """The pieces and seams of a grid."""

    def __init__(self, regions: Regions) -> None:
        self._regions = regions
        self._piece_of = np.empty(len(regions.labels), np.uint16)
        self._counts = np.zeros(regions.dirty.size, np.int32)
        self._pieces = np.empty((0, 2), np.int32)  # The key and one cell of each.
        self._seams = np.empty((0, 2), np.int32)  # Two keys. The first one's chunk lists it.

    def update(self, box: Handle, relabel: bool) -> None:
        """Survey the dirty chunks. With `relabel`, also make all labels right."""
        regions, size = self._regions, len(self._piece_of)
        dirty = int(np.count_nonzero(regions.dirty))
        pieces = np.empty((len(self._pieces) + min(dirty * CHUNK**2, size), 2), np.int32)
        seams = np.empty((len(self._seams) + min(9 * dirty * _MOST_SEAMS, 4 * size), 2), np.int32)
        piece_count, seam_count = _survey(
            box, self._piece_of, self._counts, self._pieces, self._seams, pieces, seams
        )
        self._pieces, self._seams = pieces[:piece_count].copy(), seams[:seam_count].copy()
        if regions.tally["last_label"] > size + _SPARE_LABELS:
            regions.labels[:], regions.tally["last_label"], relabel = 0, 0, True
        if relabel:
            _relabel(box, self._piece_of, self._counts, self._pieces, self._seams)
        regions.dirty[:], regions.tally["dirty_chunks"], regions.tally["are_stale"] = False, 0, 0


@allocating_kernel(nogil=True)
def _survey(
    box: Handle,
    piece_of: Array,
    counts: Array,
    old_pieces: Array,
    old_seams: Array,
    pieces: Array,
    seams: Array,
) -> tuple[int, int]:
    """List the pieces and seams, copying those that cannot have changed, and count them."""
    terrain, dirty = box.contents.terrain, box.contents.regions.dirty
    rows, columns = dirty.shape
    scratch = np.empty(CHUNK**2 + 1, np.int32)
    staying = np.empty((2, CHUNK), np.int32)
    _find_staying_moves(terrain, staying)
    state = np.empty(rows * columns, np.int32)  # 2 if a chunk is dirty, 1 if it is beside one.
    for chunk in range(len(state)):
        state[chunk] = 0
    for row in range(rows):
        for column in range(columns):
            if dirty[row, column]:
                for y in range(max(row - 1, 0), min(row + 2, rows)):
                    for x in range(max(column - 1, 0), min(column + 2, columns)):
                        state[y * columns + x] = 1 + dirty[y, x]
    piece_count = _copy_unchanged(old_pieces, pieces, state, 2)
    for chunk in range(len(state)):
        if state[chunk] == 2:
            found = pieces[piece_count:]
            counts[chunk] = _find_pieces(terrain, chunk, staying, piece_of, scratch, found)
            piece_count += counts[chunk]
    seam_count = _copy_unchanged(old_seams, seams, state, 1)
    for chunk in range(len(state)):
        if state[chunk]:
            seam_count += _find_seams(terrain, chunk, staying, piece_of, seams[seam_count:])
    return piece_count, seam_count


@inline_kernel
def _copy_unchanged(old: Array, new: Array, state: Array, changed: int) -> int:
    count = 0
    for k in range(len(old)):
        if state[np.uint32(old[k, 0] >> _PIECE_BITS)] < changed:
            new[np.uint32(count), 0], new[np.uint32(count), 1] = old[k, 0], old[k, 1]
            count += 1
    return count


@inline_kernel
def _find_staying_moves(terrain: Terrain, staying: Array) -> None:
    """For each column and each row of a chunk, the set of moves that do not leave the chunk."""
    for place in range(CHUNK):
        staying[0, place] = staying[1, place] = 0
        for move in range(16):
            staying[0, place] |= (0 <= place + terrain.tiling.dx[move] < CHUNK) << move
            staying[1, place] |= (0 <= place + terrain.tiling.dy[move] < CHUNK) << move


@inline_kernel
def _earlier_moves(terrain: Terrain) -> int:
    """The linking moves that lead to a cell with a lower number."""
    moves = 0
    for move in range(16):
        moves |= (terrain.facts.offset[move] < 0) << move
    return moves & terrain.tiling.linking  # type: ignore[no-any-return]


@inline_kernel
def _columns(terrain: Terrain) -> int:
    return (terrain.facts.width + CHUNK - 1) >> CHUNK_BITS  # type: ignore[no-any-return]


@inline_kernel
def _bounds(terrain: Terrain, chunk: int) -> tuple[int, int, int, int]:
    """A chunk's left, top, width and height."""
    row = chunk // _columns(terrain)
    left, top = (chunk - row * _columns(terrain)) * CHUNK, row * CHUNK
    return left, top, min(CHUNK, terrain.facts.width - left), min(CHUNK, terrain.facts.height - top)


@inline_kernel
def _find_pieces(
    terrain: Terrain, chunk: int, staying: Array, piece_of: Array, parents: Array, pieces: Array
) -> int:
    """Number a chunk's pieces by two-pass labelling, list them, and return how many there are."""
    (left, top, width, height), earlier = _bounds(terrain, chunk), _earlier_moves(terrain)
    drafts = 0
    for y in range(height):
        first = (top + y) * terrain.facts.width + left
        for x in range(width):
            node, draft = first + x, 0
            moves = two_way_moves(terrain, node) & earlier & staying[0, x] & staying[1, y]
            while moves:
                other: Any = np.int64(
                    piece_of[np.uint32(node + terrain.facts.offset[first_move(moves)])]
                )
                moves &= moves - 1
                if draft and other != draft:
                    draft, other = find_root(parents, draft), find_root(parents, other)
                    parents[max(draft, other)] = other = min(draft, other)
                draft = other
            if not draft and terrain.walkable[np.uint32(node)]:
                draft = drafts = drafts + 1
                parents[draft], pieces[draft - 1, 1] = draft, node
            piece_of[np.uint32(node)] = draft
    count = parents[0] = 0
    for draft in range(1, drafts + 1):
        if parents[draft] == draft:
            parents[draft] = count = count + 1
            pieces[count - 1, 0] = chunk << _PIECE_BITS | count
            pieces[count - 1, 1] = pieces[draft - 1, 1]
        else:
            parents[draft] = parents[parents[draft]]
    for y in range(height if count < drafts else 0):
        first = (top + y) * terrain.facts.width + left
        for node in range(first, first + width):
            piece_of[np.uint32(node)] = parents[piece_of[np.uint32(node)]]
    return count


@inline_kernel
def find_root(parents: Array, member: Any) -> Any:
    """The root of a member's tree in a union-find forest. The way there is shortened."""
    while parents[np.uint32(member)] != member:
        parents[np.uint32(member)] = parents[np.uint32(parents[np.uint32(member)])]
        member = np.int64(parents[np.uint32(member)])
    return member


@inline_kernel
def _find_seams(terrain: Terrain, chunk: int, staying: Array, piece_of: Array, seams: Array) -> int:
    """List the seams from a chunk's cells to earlier cells, and return how many there are."""
    (left, top, width, height), earlier = _bounds(terrain, chunk), _earlier_moves(terrain)
    tiling, count = terrain.tiling, 0
    for y in range(height):
        x = 0
        while x < width:
            node = (top + y) * terrain.facts.width + left + x
            moves = two_way_moves(terrain, node) & earlier & ~(staying[0, x] & staying[1, y])
            while moves:
                move = first_move(moves)
                moves &= moves - 1
                row, column = top + y + tiling.dy[move], left + x + tiling.dx[move]
                beside = (row >> CHUNK_BITS) * _columns(terrain) + (column >> CHUNK_BITS)
                here = chunk << _PIECE_BITS | piece_of[node]
                there = beside << _PIECE_BITS | piece_of[node + terrain.facts.offset[move]]
                # Most seams are met many times running, and repeats are merely wasteful.
                is_new = True
                for k in range(max(count - 2, 0), count):
                    is_new &= seams[k, 0] != here or seams[k, 1] != there
                if is_new:
                    seams[count, 0], seams[count, 1] = here, there
                    count += 1
            x = CHUNK - 2 if x == 1 and y >= 2 else x + 1  # No move leaves from the middle.
    return count


@allocating_kernel(nogil=True)
def _relabel(box: Handle, piece_of: Array, counts: Array, pieces: Array, seams: Array) -> None:
    terrain, regions = box.contents.terrain, box.contents.regions
    # Pieces are numbered through all chunks. Each chunk's first number stands for its walls.
    first, total = np.empty(len(counts), np.int32), 0
    for chunk in range(len(counts)):
        first[chunk] = total
        total += counts[chunk] + 1
    by_piece = np.empty((4, total), np.int32)
    parents, sizes, old, new = by_piece[0], by_piece[1], by_piece[2], by_piece[3]
    for piece in range(total):
        parents[piece], sizes[piece], old[piece], new[piece] = piece, 1, 0, 0
    for k in range(len(seams)):
        a = find_root(parents, _number(first, seams[k, 0]))
        b = find_root(parents, _number(first, seams[k, 1]))
        if a != b:
            parents[max(a, b)], sizes[min(a, b)] = min(a, b), sizes[a] + sizes[b]
    # An old label stays with the largest region that has it, which keeps its commonest one.
    by_label = np.empty((2, regions.tally.last_label + 1), np.int32)
    heirs, votes = by_label[0], by_label[1]
    for label in range(len(heirs)):
        heirs[label] = votes[label] = 0
    for k in range(len(pieces)):
        piece = _number(first, pieces[k, 0])
        old[piece] = label = regions.labels[np.uint32(pieces[k, 1])]
        root = find_root(parents, piece)
        if label and (not votes[label] or sizes[root] > sizes[heirs[label]]):
            heirs[label] = root
        votes[label] += label > 0
    for label in range(1, len(heirs)):
        if votes[label] > votes[new[heirs[label]]]:
            new[heirs[label]] = label
    changes = np.empty(len(counts), np.int32)
    for chunk in range(len(counts)):
        is_changed, is_mixed = regions.dirty.flat[chunk], False
        for piece in range(first[chunk] + 1, first[chunk] + 1 + counts[chunk]):
            root = find_root(parents, piece)
            new[root] = new[root] if new[root] else fresh_label(regions)
            new[piece] = new[root]
            is_changed |= new[piece] != old[piece]
            is_mixed |= new[piece] != new[first[chunk] + 1]
        is_mixed |= counts[chunk] == 0
        changes[chunk] = (_MIXED if is_mixed else _UNIFORM) if is_changed else _KEPT
    _write_labels(terrain, regions.labels, piece_of, changes, first, new)


@inline_kernel
def _number(first: Array, key: int) -> int:
    return first[np.uint32(key >> _PIECE_BITS)] + (key & _PIECE_MASK)  # type: ignore[no-any-return]


@inline_kernel
def _write_labels(
    terrain: Terrain, labels: Array, piece_of: Array, changes: Array, first: Array, new: Array
) -> None:
    """Go along the grid's rows, and not chunk by chunk, as memory is much faster that way."""
    width, columns = terrain.facts.width, _columns(terrain)
    for y in range(terrain.facts.height):
        for column in range(columns):
            chunk = np.uint32((y >> CHUNK_BITS) * columns + column)
            if changes[chunk] == _KEPT:
                continue
            start, count = y * width + column * CHUNK, min(CHUNK, width - column * CHUNK)
            row, pieces = labels[start : start + count], piece_of[start : start + count]
            if changes[chunk] == _UNIFORM and count == CHUNK:
                label = new[np.uint32(first[chunk] + 1)]
                for x in range(CHUNK):
                    row[x] = label if pieces[x] else 0
            else:
                for x in range(count):
                    row[x] = new[np.uint32(first[chunk] + pieces[x])]
