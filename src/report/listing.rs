//! Tours by the million. A board of 64 squares has so few names that they are copied from a table,
//! and none of them needs quoting.

use crate::board::{Board, Route, Square};

use super::{Format, kind_name, path};

/// The text gathered before a write.
const FULL: usize = 1 << 16;
/// No tour takes more bytes than this.
const LONGEST: usize = 1 << 10;

/// A square's name with its separator, padded so that copying it takes one move.
#[derive(Clone, Copy, Default)]
struct Piece {
    bytes: [u8; 7],
    len: u8,
}

/// Tours, written as text and waiting to be sent.
pub struct Listing<'a> {
    board: &'a Board,
    format: Format,
    pieces: [Piece; 64],
    text: Box<[u8; FULL + LONGEST]>,
    len: usize,
    is_first: bool,
}

impl<'a> Listing<'a> {
    pub fn new(board: &'a Board, format: Format) -> Self {
        let (pieces, text) = ([Piece::default(); 64], Box::new([0; FULL + LONGEST]));
        let mut listing = Self { board, format, pieces, text, len: 0, is_first: true };
        for square in board.squares() {
            let name = board.name(square);
            let text =
                if format == Format::Jsonl { format!("\"{name}\",") } else { format!("{name} ") };
            let piece = &mut listing.pieces[index(board.cols(), square)];
            piece.bytes.iter_mut().zip(text.bytes()).for_each(|(to, byte)| *to = byte);
            piece.len = text.len() as u8;
        }
        if format == Format::Csv {
            listing.put(b"start,end,kind,squares\n");
        }
        listing
    }

    pub fn push(&mut self, tour: &Route) {
        let kind = || kind_name(tour.is_closed()).as_bytes();
        match self.format {
            Format::Grid => {
                let mut grid =
                    if std::mem::take(&mut self.is_first) { vec![] } else { vec![b'\n'] };
                path::grid(&mut grid, self.board, tour.squares())
                    .expect("a vector takes any write");
                self.put(&grid);
            }
            Format::Csv => {
                self.names(&[tour.start()], b",");
                self.names(&[tour.end()], b",");
                self.put(kind());
                self.put(b",");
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

    /// Whether the text must be taken before another tour is pushed.
    pub fn is_full(&self) -> bool {
        self.len >= FULL
    }

    pub fn take(&mut self) -> &[u8] {
        &self.text[..std::mem::take(&mut self.len)]
    }

    /// Writes squares, with `ending` in place of the last separator.
    #[inline]
    fn names(&mut self, squares: &[Square], ending: &[u8]) {
        let (mut len, cols) = (self.len, self.board.cols());
        for &square in squares {
            let Piece { bytes: [a, b, c, d, e, f, g], len: used } =
                self.pieces[index(cols, square)];
            self.text[len..len + 8].copy_from_slice(&[a, b, c, d, e, f, g, used]);
            len += usize::from(used);
        }
        self.len = len - 1;
        self.put(ending);
    }

    #[inline]
    fn put(&mut self, bytes: &[u8]) {
        self.text[self.len..][..bytes.len()].copy_from_slice(bytes);
        self.len += bytes.len();
    }
}

fn index(cols: u16, square: Square) -> usize {
    (usize::from(square.row()) * usize::from(cols) + usize::from(square.col())) % 64
}
