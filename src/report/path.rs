//! A path as text, as arrows, as CSV or as a numbered grid. `check` reads them all back.

use std::io::{self, Write};

use crate::board::{Board, Square};

/// `a6 b4 a2`
pub(super) fn text(out: &mut dyn Write, board: &Board, path: &[Square]) -> io::Result<()> {
    for (index, &square) in path.iter().enumerate() {
        write!(out, "{}{}", if index == 0 { "" } else { " " }, board.name(square))?;
    }
    writeln!(out)
}

/// The number of moves, then `(1 1)->(3 2)->(5 1)`.
pub(super) fn arrows(out: &mut dyn Write, path: &[Square]) -> io::Result<()> {
    writeln!(out, "{}", path.len() - 1)?;
    for (index, square) in path.iter().enumerate() {
        let arrow = if index == 0 { "" } else { "->" };
        write!(out, "{arrow}({} {})", square.row() + 1, square.col() + 1)?;
    }
    writeln!(out)
}

pub(super) const CSV_HEADER: &str = "step,square,row,col";

/// `1,a6,1,1` and so on, a line for each square.
pub(super) fn csv(out: &mut dyn Write, board: &Board, path: &[Square]) -> io::Result<()> {
    path.iter().zip(1_usize..).try_for_each(|(&square, step)| {
        writeln!(out, "{step},{},{},{}", board.name(square), square.row() + 1, square.col() + 1)
    })
}

/// Each square's step from 1, with `#` for a hole and `.` for a square not reached.
pub(super) fn grid(out: &mut dyn Write, board: &Board, path: &[Square]) -> io::Result<()> {
    numbers(out, board, (1..).zip(path.iter().copied()), path.len())
}

/// A grid of some steps, in columns that have room for the `last`.
pub(super) fn numbers(
    out: &mut dyn Write,
    board: &Board,
    given: impl Iterator<Item = (usize, Square)>,
    last: usize,
) -> io::Result<()> {
    let (cols, width) = (usize::from(board.cols()), last.ilog10() as usize + 1);
    let mut steps = vec![0_u32; board.area()];
    for (step, square) in given {
        steps[square.place(board.cols())] = step as u32;
    }
    let mut line = vec![b' '; cols * (width + 1)];
    for (steps, row) in steps.chunks(cols).zip(0..) {
        line.fill(b' ');
        for ((field, &step), col) in line.chunks_mut(width + 1).zip(steps).zip(0..) {
            field[width - 1] = if board.contains(Square::new(row, col)) { b'.' } else { b'#' };
            let digits = std::iter::successors(Some(step), |rest| Some(rest / 10))
                .take_while(|&rest| rest > 0);
            field[..width]
                .iter_mut()
                .rev()
                .zip(digits)
                .for_each(|(byte, rest)| *byte = b'0' + (rest % 10) as u8);
        }
        line[cols * (width + 1) - 1] = b'\n';
        out.write_all(&line)?;
    }
    Ok(())
}
