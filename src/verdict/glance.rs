//! A quick yes for the lines that `list` writes, which come by the million.

use crate::board::Square;

use super::Judge;

impl Judge {
    /// Whether a line is closed, if it is plainly a tour: names like `b3` or `b12`, set apart by
    /// single spaces. For anything else, [`Judge::check`] must say.
    pub fn glance(&self, line: &str) -> Option<bool> {
        // Until the board is known, a square's row is its rank. Moves are the same upside down.
        let (mut visited, mut count, mut size) = ([0_u32; 100], 0, [0; 2]);
        let (mut ends, mut rest) = (None::<[Square; 2]>, line.as_bytes());
        while let [letter @ b'a'..=b'z', digit @ b'1'..=b'9', ref after @ ..] = *rest {
            let (rank, col) = (digit - b'0', letter - b'a');
            let (rank, after) = match *after {
                [digit @ b'0'..=b'9', ref after @ ..] => (10 * rank + (digit - b'0'), after),
                _ => (rank, after),
            };
            rest = if after.is_empty() { after } else { after.strip_prefix(b" ")? };
            let square = Square::new(rank.into(), col.into());
            let is_leap = ends.is_none_or(|[_, last]| last.is_move_from(square));
            if !is_leap || visited[usize::from(rank)] >> col & 1 == 1 || !self.may_hold(square) {
                return None;
            }
            visited[usize::from(rank)] |= 1 << col;
            ends = Some([ends.map_or(square, |[first, _]| first), square]);
            (count, size) = (count + 1, [size[0].max(rank), size[1].max(col + 1)]);
        }
        let squares = match &self.board {
            Some(board) => board.square_count(),
            None => usize::from(size[0]) * usize::from(size[1]),
        };
        let is_plain = rest.is_empty()
            && self.form.is_none()
            && (self.board.is_some() || self.holes.len() == 0);
        let [first, last] = ends.filter(|_| is_plain && count == squares)?;
        Some(count > 2 && first.is_move_from(last))
    }

    fn may_hold(&self, by_rank: Square) -> bool {
        self.board.as_ref().is_none_or(|board| {
            board.contains(Square::new(board.rows().wrapping_sub(by_rank.row()), by_rank.col()))
        })
    }
}
