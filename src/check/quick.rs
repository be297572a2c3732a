//! A quick yes for the lines that `list` writes, which come by the million.

use std::borrow::Cow;

use itertools::Itertools;

use super::judge::Judge;
use crate::board::{Board, Square};

/// More than the ranks that two digits name, and than the columns that one letter does.
const RANKS: usize = 128;
const COLS: usize = 32;

/// A board as tables by rank and column.
struct Tables {
    board: Board,
    /// For each rank, a bit for each column that is a square.
    squares: [u32; RANKS],
    /// Whether a step is a move, by its ranks and its columns, each modulo twice the most.
    is_move: Box<[[bool; 2 * COLS]; 2 * RANKS]>,
}

/// A rank from 1, and a column from 0.
type Name = (u8, u8);

impl Judge {
    /// A faster way through many lines. Its function says whether a line is closed, if it plainly
    /// passes: it is names like `b3` or `b12`, just as `list` writes them. It never says no, so for
    /// anything else [`Judge::check_line`] must.
    pub fn quick_check(&self) -> impl FnMut(&str) -> Option<bool> {
        let mut tables = self.board.clone().and_then(Tables::new);
        let has_filters = self.starts.is_some() || self.end.is_some() || self.kind.is_some();
        move |line| {
            let line = &(self.form.is_none() && self.puzzle.is_none()).then(|| squares_of(line))?;
            let [start, end] = match tables.as_ref().and_then(|tables| tables.ends(line)) {
                Some(ends) => ends,
                None => {
                    let is_new = |board: &Board| tables.as_ref().is_none_or(|t| t.board != *board);
                    let board = self.board_filled_by(line).filter(is_new)?;
                    tables.insert(Tables::new(board)?).ends(line)?
                }
            };
            let board = &tables.as_ref()?.board;
            let passes = !has_filters || self.unmet(board, &[start, end]).is_none();
            passes.then(|| board.closes(start, end))
        }
    }

    /// The smallest board that holds a line, if the line has a name for each of its squares.
    fn board_filled_by(&self, line: &str) -> Option<Board> {
        let (mut size, mut count) = (self.holes.extent(), 0);
        each_name(line, |(rank, col)| {
            size = [size[0].max(rank.into()), size[1].max(u16::from(col) + 1)];
            count += 1;
            true
        })?;
        self.board(size).ok().filter(|board| board.square_count() == count)
    }
}

impl Tables {
    /// There is none for a board with longer names, or with links that are not all alike.
    fn new(board: Board) -> Option<Self> {
        let (rows, cols) = (board.rows(), board.cols());
        if usize::from(rows) >= RANKS
            || usize::from(cols) > COLS
            || board.is_graph()
            || board.has_marks()
        {
            return None;
        }
        let name = |square: Square| ((rows - square.row()) as u8, square.col() as u8);
        let (mut squares, mut is_move) = ([0; RANKS], Box::new([[false; 2 * COLS]; 2 * RANKS]));
        for from in board.squares() {
            squares[usize::from(name(from).0)] |= 1 << from.col();
            // What is a move depends on the step alone, round joined edges too.
            for to in board.neighbours(from) {
                let (up, right) = step(name(from), name(to));
                is_move[up][right] = true;
            }
        }
        Some(Self { board, squares, is_move })
    }

    /// The first and last squares of a line that is a tour.
    fn ends(&self, line: &str) -> Option<[Square; 2]> {
        let (mut unvisited, mut count, mut ends) = (self.squares, 0, [(0, 0); 2]);
        each_name(line, |name @ (rank, col)| {
            let (up, right) = step(ends[1], name);
            let row = &mut unvisited[usize::from(rank) % RANKS];
            let is_legal = *row >> col & 1 == 1 && (count == 0 || self.is_move[up][right]);
            *row &= !(1 << col);
            ends = [if count == 0 { name } else { ends[0] }, name];
            count += 1;
            is_legal
        })?;
        let square =
            |(rank, col): Name| Square::new(self.board.rows() - u16::from(rank), col.into());
        (count == self.board.square_count()).then(|| ends.map(square))
    }
}

/// A line less the ends and the kind that a listing's CSV and JSON have before the squares.
fn squares_of(line: &str) -> Cow<'_, str> {
    let is_name = |field: &str| field.len() < 4 && each_name(field, |_| true).is_some();
    let in_csv = || match line.split(',').collect_array()? {
        [start, end, "open" | "closed", squares] if is_name(start) && is_name(end) => Some(squares),
        _ => None,
    };
    let in_json = || {
        let (start, rest) = line.strip_prefix(r#"{"start":""#)?.split_once(r#"","end":""#)?;
        let (end, rest) = rest.split_once(r#"","kind":""#)?;
        let (kind, squares) = rest.strip_suffix(r#""]}"#)?.split_once(r#"","squares":[""#)?;
        let is_plain = is_name(start) && is_name(end) && ["open", "closed"].contains(&kind);
        (is_plain && !squares.contains(' ')).then(|| squares.replace(r#"",""#, " "))
    };
    match line.as_bytes() {
        [b'{', ..] => in_json().map_or(line.into(), Cow::Owned),
        [_, _, b',', ..] | [_, _, _, b',', ..] => in_csv().unwrap_or(line).into(),
        _ => line.into(),
    }
}

fn step(from: Name, to: Name) -> (usize, usize) {
    (to.0.wrapping_sub(from.0).into(), usize::from(to.1.wrapping_sub(from.1)) % (2 * COLS))
}

/// Succeeds if the line is all names, and `take` says yes to each.
#[inline]
fn each_name(line: &str, mut take: impl FnMut(Name) -> bool) -> Option<()> {
    let mut rest = line.as_bytes();
    while let [letter @ b'a'..=b'z', digit @ b'1'..=b'9', ref after @ ..] = *rest {
        let (rank, after) = match *after {
            [units @ b'0'..=b'9', ref after @ ..] => (10 * (digit - b'0') + (units - b'0'), after),
            _ => (digit - b'0', after),
        };
        rest = if after.is_empty() { after } else { after.strip_prefix(b" ")? };
        take((rank, letter - b'a')).then_some(())?;
    }
    rest.is_empty().then_some(())
}
