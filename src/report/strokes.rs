//! How a move is drawn. One unit is one square, and squares are centred on whole numbers.

use crate::board::{Board, Square, Step, Wrap};

/// Draws the moves of one board.
pub(super) struct Strokes<'a> {
    board: &'a Board,
    /// The piece's steps that go at most once round the board.
    steps: Vec<Step>,
}

impl<'a> Strokes<'a> {
    pub(super) fn new(board: &'a Board) -> Self {
        let mut steps = board.steps();
        steps.retain(|step| {
            step.down.unsigned_abs() <= board.rows() && step.right.unsigned_abs() <= board.cols()
        });
        Self { board, steps }
    }

    /// The SVG path of a move that leaves by one edge and enters by the other. Anything else is a
    /// straight line, and has none.
    pub(super) fn across_seam(&self, from: Square, to: Square) -> Option<String> {
        let step = self.crossing_step(from, to)?;
        let axes = [
            Axis::new(from.col(), step.right, self.board.cols()),
            Axis::new(from.row(), step.down, self.board.rows()),
        ];
        let mut cuts: Vec<f64> = axes.iter().filter_map(Axis::crossing).chain([0.0, 1.0]).collect();
        cuts.sort_by(f64::total_cmp);
        cuts.dedup();
        let leg = |ends: &[f64]| {
            let [[x0, x1], [y0, y1]] = axes.each_ref().map(|axis| axis.leg([ends[0], ends[1]]));
            format!("M{x0} {y0}L{x1} {y1}")
        };
        Some(cuts.windows(2).map(leg).collect())
    }

    /// The step of a move that must cross a seam. The piece's own leap is preferred to a shorter
    /// way round, so that a knight's move looks like one on a narrow cylinder too.
    fn crossing_step(&self, from: Square, to: Square) -> Option<Step> {
        if self.board.wrap() == Wrap::None {
            return None;
        }
        let (down, right) = self.board.offset(from, to)?;
        let straight = Step {
            down: to.row() as i16 - from.row() as i16,
            right: to.col() as i16 - from.col() as i16,
        };
        let leaps = self.steps.iter().copied().filter(|&step| self.board.after(from, step) == to);
        let seams = |step: &Step| {
            u8::from(step.down != straight.down) + u8::from(step.right != straight.right)
        };
        Some(leaps.min_by_key(seams).unwrap_or(Step { down, right })).filter(|&s| s != straight)
    }
}

/// A move as it is seen along the rows or along the columns. Time runs from 0 to 1.
struct Axis {
    start: f64,
    length: f64,
    side: f64,
}

impl Axis {
    fn new(start: u16, length: i16, side: u16) -> Self {
        Self { start: start.into(), length: length.into(), side: side.into() }
    }

    /// When the move reaches an edge, if it does.
    fn crossing(&self) -> Option<f64> {
        let edge = if self.length < 0.0 { -0.5 } else { self.side - 0.5 };
        Some((edge - self.start) / self.length).filter(|&time| time < 1.0)
    }

    /// The places on the board at two times that have no crossing between them.
    fn leg(&self, times: [f64; 2]) -> [f64; 2] {
        let at = |time: f64| self.start + self.length * time;
        let laps = ((at(times[0].midpoint(times[1])) + 0.5) / self.side).floor();
        // Adding zero turns a negative zero into a plain one.
        times.map(|time| ((at(time) - laps * self.side) * 1000.0).round() / 1000.0 + 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stroke(board: &str, from: &str, to: &str) -> Option<String> {
        let board: Board = board.parse().unwrap();
        Strokes::new(&board).across_seam(board.square(from).unwrap(), board.square(to).unwrap())
    }

    #[test]
    fn a_move_is_cut_at_each_seam_that_it_crosses() {
        assert_eq!(stroke("5x5 wrap=cols", "a1", "e3").unwrap(), "M0 4L-0.5 3M4.5 3L4 2");
        assert_eq!(
            stroke("5x5 wrap=both", "a1", "d5").unwrap(),
            "M0 4L-0.5 4.25M4.5 4.25L4 4.5M4 -0.5L3 0"
        );
        let through_a_corner = stroke("5x5 piece=king wrap=both", "a5", "e1");
        assert_eq!(through_a_corner.unwrap(), "M0 0L-0.5 -0.5M4.5 4.5L4 4");
    }

    #[test]
    fn a_move_that_can_stay_on_the_board_does() {
        assert_eq!(stroke("5x3 wrap=cols", "a1", "c2"), None);
        assert_eq!(stroke("5x4 wrap=cols", "c1", "a2"), None);
        assert_eq!(stroke("5x5 wrap=cols", "a1", "e1"), None, "no move at all");
    }

    #[test]
    fn every_stroke_joins_its_squares_within_the_board() {
        for board in ["1x2", "2x3", "4x4 piece=giraffe", "3x5 piece=1:1999", "6x5 piece=fiveleaper"]
        {
            let board = board.parse::<Board>().unwrap().with_wrap(Wrap::Both);
            let sides = [board.cols(), board.rows()].map(f64::from);
            let place = |square: Square| [square.col(), square.row()].map(f64::from);
            for (from, to) in board.squares().flat_map(|s| board.neighbours(s).map(move |t| (s, t)))
            {
                let Some(stroke) = Strokes::new(&board).across_seam(from, to) else { continue };
                let numbers: Vec<f64> =
                    stroke[1..].split(['M', 'L', ' ']).map(|n| n.parse().unwrap()).collect();
                assert!(numbers.starts_with(&place(from)) && numbers.ends_with(&place(to)));
                let mut lines = numbers.iter().zip(sides.iter().cycle());
                assert!(lines.all(|(line, side)| (-0.5..=side - 0.5).contains(line)), "{stroke}");
            }
        }
    }
}
