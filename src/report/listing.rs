//! Tours by the million. Names are copied from tables, and none of them needs quoting. Only
//! those of a graph may.

use std::mem;

use serde_json::json;

use super::records::{self, Value};
use super::{Format, json, kind_name, routes};
use crate::board::{Board, Route, Square};

/// The text gathered before a write.
const FULL: usize = 1 << 16;
/// The most bytes that a square takes: `"bxx2000",`.
const LONGEST_NAME: usize = 10;
/// A rectangle of this area has no name of more than four characters.
const SMALL: usize = 256;
/// Room for the spellings of all its squares.
const WINDOW: usize = SMALL * 8;
/// The most bytes of a tour besides its squares.
const FRAMING: usize = 80;

/// Up to seven bytes of text and then their number, so that copying them takes one move.
#[derive(Clone, Copy, Debug, Default)]
struct Spelling([u8; 8]);

impl Spelling {
    fn new(text: &str) -> Self {
        let mut bytes = [0, 0, 0, 0, 0, 0, 0, text.len() as u8];
        bytes[..7][..text.len()].copy_from_slice(text.as_bytes());
        Self(bytes)
    }

    /// Writes itself at `len`, perhaps spilling past its own end, and gives that end.
    #[inline]
    fn write(self, text: &mut [u8], len: usize) -> usize {
        text[len..len + 8].copy_from_slice(&self.0);
        len + usize::from(self.0[7])
    }
}

/// The names of squares, each with the separator that follows it.
#[derive(Debug)]
enum Names {
    /// By their places in a small rectangle.
    Whole(Box<[Spelling; SMALL]>),
    Halves {
        files: Vec<Spelling>,
        ranks: Vec<Spelling>,
    },
}

impl Names {
    fn new(board: &Board, [before, after]: [&str; 2]) -> Self {
        let file = |col: u16| format!("{before}{}", Board::column_name(col));
        let rank = |row: u16| format!("{}{after}", board.rows() - row);
        if board.is_graph() {
            return Self::Halves { files: Vec::new(), ranks: Vec::new() };
        } else if board.area() > SMALL {
            return Self::Halves {
                files: (0..board.cols()).map(|col| Spelling::new(&file(col))).collect(),
                ranks: (0..board.rows()).map(|row| Spelling::new(&rank(row))).collect(),
            };
        }
        let mut names = Box::new([Spelling::default(); SMALL]);
        for square in board.squares() {
            let name = file(square.col()) + &rank(square.row());
            names[square.place(board.cols())] = Spelling::new(&name);
        }
        Self::Whole(names)
    }
}

/// Tours of one board, written as text, grids, CSV or JSON lines and waiting to be sent.
///
/// ```
/// use destrier::report::{Format, Listing};
/// use destrier::{Board, Route};
///
/// let board: Board = "1x3 piece=wazir".parse()?;
/// let mut listing = Listing::new(&board, Format::Csv);
/// listing.push(&Route::new(&board, board.squares().collect())?);
/// assert_eq!(listing.take(), b"start,end,kind,squares\na1,c1,open,a1 b1 c1\n");
/// # Ok::<(), destrier::Error>(())
/// ```
#[derive(Debug)]
pub struct Listing<'a> {
    board: &'a Board,
    format: Format,
    names: Names,
    /// Only the first `len` bytes are in use.
    text: Vec<u8>,
    len: usize,
    is_first: bool,
}

impl<'a> Listing<'a> {
    /// Its formats.
    pub const FORMATS: &'static [Format] =
        &[Format::Text, Format::Grid, Format::Csv, Format::Tsv, Format::Jsonl];

    /// An empty listing, but for the header of CSV.
    pub fn new(board: &'a Board, format: Format) -> Self {
        let names =
            Names::new(board, if format == Format::Jsonl { ["\"", "\","] } else { ["", " "] });
        let header = match format {
            Format::Csv => "start,end,kind,squares\n",
            Format::Tsv => "start\tend\tkind\tsquares\n",
            _ => "",
        };
        Self { board, format, names, text: header.into(), len: header.len(), is_first: true }
    }

    /// Adds a tour, which must be one of the listing's board.
    pub fn push(&mut self, tour: &Route) {
        let room = self.len + (tour.squares().len() + 2) * LONGEST_NAME + FRAMING + WINDOW;
        if self.text.len() < room {
            self.text.resize(room, 0);
        }
        let kind = || kind_name(tour.is_closed()).as_bytes();
        match self.format {
            _ if self.format == Format::Grid || self.board.is_graph() => self.slowly(tour),
            Format::Csv | Format::Tsv => {
                let gap = &[self.format.separator()];
                self.names(&[tour.start()], gap);
                self.names(&[tour.end()], gap);
                self.put(kind());
                self.put(gap);
                self.names(tour.squares(), b"\n");
            }
            Format::Jsonl => {
                self.put(br#"{"start":"#);
                self.names(&[tour.start()], br#","end":"#);
                self.names(&[tour.end()], br#","kind":""#);
                self.put(kind());
                self.put(br#"","squares":["#);
                self.names(tour.squares(), b"]}\n");
            }
            _ => self.names(tour.squares(), b"\n"),
        }
    }

    /// Whether enough text has gathered to be worth a write.
    pub fn is_full(&self) -> bool {
        self.len >= FULL
    }

    /// The text since it was last taken.
    pub fn take(&mut self) -> &[u8] {
        &self.text[..mem::take(&mut self.len)]
    }

    fn slowly(&mut self, tour: &Route) {
        self.text.truncate(self.len);
        let [start, end] =
            [tour.start(), tour.end()].map(|square| self.board.name(square).to_string());
        let (out, kind) = (&mut self.text, kind_name(tour.is_closed()));
        let written = match self.format {
            Format::Grid => {
                out.extend((!mem::take(&mut self.is_first)).then_some(b'\n'));
                routes::write_grid(out, tour)
            }
            Format::Csv | Format::Tsv => {
                let row = [start, end, kind.to_owned(), tour.to_string()].map(Value::Text);
                records::write_rows(out, self.format, [&row.to_vec()])
            }
            Format::Jsonl => {
                let squares = json::Names(self.board, tour.squares());
                json::write_line(
                    out,
                    &json!({ "start": start, "end": end, "kind": kind, "squares": squares }),
                )
            }
            _ => routes::route(out, Format::Text, tour),
        };
        written.expect("a vector takes any write");
        self.len = self.text.len();
    }

    /// Writes squares, with `ending` in place of the last separator.
    #[inline]
    fn names(&mut self, squares: &[Square], ending: &[u8]) {
        let (text, cols) = (&mut self.text[..], self.board.cols());
        let len = match &self.names {
            Names::Whole(names) => {
                // The remainders change nothing, but spare the checks of bounds.
                let window = &mut text[self.len..][..WINDOW + 8];
                let name = |square: &Square| names[square.place(cols) % SMALL];
                self.len
                    + squares.iter().map(name).fold(0, |len, name| name.write(window, len % WINDOW))
            }
            Names::Halves { files, ranks } => squares.iter().fold(self.len, |len, square| {
                let len = files[usize::from(square.col())].write(text, len);
                ranks[usize::from(square.row())].write(text, len)
            }),
        };
        self.len = len - 1;
        self.put(ending);
    }

    #[inline]
    fn put(&mut self, bytes: &[u8]) {
        self.text[self.len..][..bytes.len()].copy_from_slice(bytes);
        self.len += bytes.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The wazir's tour that goes to and fro along the rows.
    fn snake(size: &str) -> (Board, Route) {
        let board: Board = format!("{size} piece=wazir").parse().unwrap();
        let mut squares: Vec<Square> = board.squares().collect();
        squares.chunks_mut(board.cols().into()).skip(1).step_by(2).for_each(<[_]>::reverse);
        let tour = Route::new(&board, squares).unwrap();
        (board, tour)
    }

    fn far_apart() -> (Board, Route) {
        let board: Board = "2000x2000 piece=0:1999".parse().unwrap();
        let corners = ["a2000", "bxx2000", "bxx1", "a1"].map(|name| board.square(name).unwrap());
        let holes = board.squares().filter(|square| !corners.contains(square));
        let board = board.clone().with_holes(holes).unwrap();
        let tour = Route::new(&board, corners.into()).unwrap();
        (board, tour)
    }

    #[test]
    fn tours_of_any_board_are_spelt_as_the_board_names_them() {
        let sizes = ["1x1", "13x13", "256x1", "1x256", "257x1", "2x2000", "150x150"];
        for (board, tour) in sizes.map(snake).into_iter().chain([far_apart()]) {
            let names = Vec::from_iter(tour.squares().iter().map(|&s| board.name(s).to_string()));
            let (start, end) = (&names[0], &names[names.len() - 1]);
            let (kind, text) = (kind_name(tour.is_closed()), names.join(" "));
            let object =
                serde_json::json!({ "start": start, "end": end, "kind": kind, "squares": names });
            for (format, header, line) in [
                (Format::Text, "", format!("{text}\n")),
                (Format::Csv, "start,end,kind,squares\n", format!("{start},{end},{kind},{text}\n")),
                (Format::Jsonl, "", format!("{object}\n")),
            ] {
                let mut listing = Listing::new(&board, format);
                (0..3).for_each(|_| listing.push(&tour));
                assert!(listing.take() == (header.to_owned() + &line.repeat(3)).as_bytes());
            }
        }
    }

    #[test]
    fn grids_of_any_size_have_a_blank_line_between_them() {
        let (board, tour) = snake("40x40");
        let (mut listing, mut grid) = (Listing::new(&board, Format::Grid), Vec::new());
        routes::write_grid(&mut grid, &tour).unwrap();
        listing.push(&tour);
        assert_eq!(listing.take(), grid);
        listing.push(&tour);
        assert_eq!(listing.take(), [b"\n", &grid[..]].concat());
    }
}
