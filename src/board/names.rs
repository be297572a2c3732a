//! Boards and their squares as text.

use std::fmt::{self, Display, Write};
use std::str::FromStr;
use std::sync::Arc;

use itertools::Itertools;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::wiring::Wiring;
use super::{Board, Link, Piece, Square, Wrap};
use crate::run::error::{Error, invalid};

impl Board {
    /// The chess name of `square`: `a1` is the bottom left, and the column after `z` is `aa`.
    /// A square below the board has no such name, and displays as `ROW,COL` from 1. A vertex of a
    /// graph has its own name, which with `{:#}` has only letters, digits and percent escapes.
    pub fn name(&self, square: Square) -> impl Display + use<> {
        Name { square, rows: self.rows(), wiring: self.wiring.clone(), is_quoted: false }
    }

    /// The same as a word of a list.
    pub(crate) fn word(&self, square: Square) -> impl Display + use<> {
        let is_quoted = self.wiring.as_ref().is_some_and(|wiring| !wiring.has_words);
        Name { square, rows: self.rows(), wiring: self.wiring.clone(), is_quoted }
    }

    /// `a1-b3`
    pub(crate) fn link_name(&self, link: Link) -> String {
        link.map(|square| self.word(square)).iter().join("-")
    }

    /// `6x6`, or the title of a graph.
    pub(crate) fn title(&self) -> String {
        let size = || format!("{}x{}", self.rows(), self.cols());
        self.wiring.as_ref().map_or_else(size, |wiring| wiring.title.clone())
    }

    /// What a tour visits.
    pub(crate) fn noun(&self) -> &'static str {
        if self.is_graph() { "vertices" } else { "squares" }
    }

    /// What two squares are that no move joins, such as `no knight move`.
    pub(crate) fn no_move(&self, link: Link) -> String {
        match (self.avoids(link), self.is_graph()) {
            (true, _) => "a link to avoid".to_owned(),
            (_, true) => "no link".to_owned(),
            _ => format!("no {} move", self.piece().noun()),
        }
    }

    /// Squares for a sentence: the names of a few, or the first of many and `and 12 more`.
    pub fn some_names(&self, squares: &[Square]) -> String {
        let named = if squares.len() <= 8 { squares.len() } else { 4 };
        let names = squares[..named].iter().map(|&square| self.word(square)).join(" ");
        match squares.len() - named {
            0 => names,
            more => format!("{names} and {more} more"),
        }
    }

    /// The square with this name, such as `b3`, if the piece may stand on it.
    pub fn square(&self, name: &str) -> Option<Square> {
        if let Some(wiring) = &self.wiring {
            return wiring.find(name).filter(|&square| self.contains(square));
        }
        let (letters, rank) = name.split_at(name.find(|c: char| !c.is_ascii_lowercase())?);
        let add =
            |col: u16, letter: u8| col.checked_mul(26)?.checked_add(u16::from(letter - b'a') + 1);
        let col = letters.bytes().try_fold(0, add)?.checked_sub(1)?;
        let square = Square::new(self.rows().checked_sub(rank.parse().ok()?)?, col);
        (self.contains(square) && !rank.starts_with(['0', '+'])).then_some(square)
    }

    /// The same of a name that was written with `{:#}`.
    pub(crate) fn escaped_square(&self, name: &str) -> Option<Square> {
        self.square(&unescaped(name)?)
    }

    /// The letters that name a column, counted from 0.
    pub fn column_name(col: u16) -> impl Display {
        ColumnName(col)
    }
}

impl Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_whole = f.alternate();
        let name = |square: Square| match is_whole {
            true => format!("{:#}", self.name(square)),
            false => self.word(square).to_string(),
        };
        match self.wiring.as_ref().filter(|_| is_whole) {
            Some(wiring) => {
                let all = Self::wired(Arc::clone(wiring));
                let (title, names) = (escaped(&wiring.title), all.squares().map(name).format(","));
                let links = all.links().map(|link| link.map(|end| end.col() + 1).iter().join("-"));
                write!(f, "graph:{title}:{names}:{}", links.format(","))?;
            }
            None => f.write_str(&self.title())?,
        }
        self.holes().try_for_each(|hole| write!(f, " {}", name(hole)))?;
        if self.piece() != Piece::KNIGHT {
            write!(f, " piece={}", self.piece())?;
        }
        if self.wrap() != Wrap::None {
            write!(f, " wrap={}", self.wrap())?;
        }
        for (key, links) in
            [("use", self.used().collect_vec()), ("avoid", self.avoided().collect())]
        {
            if !links.is_empty() {
                write!(
                    f,
                    " {key}={}",
                    links.iter().map(|link| link.map(name).join("-")).format(",")
                )?;
            }
        }
        Ok(())
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut words = text.split_whitespace();
        let size = words.next().unwrap_or_default();
        let (rows, cols) = size.split_once(['x', 'X', '×']).unwrap_or((size, size));
        let refusal =
            || invalid!("write a board as ROWSxCOLS, like 6x6, and then any holes, like a1");
        let side = |side: &str| side.parse::<u16>().map_err(|_| refusal());
        let mut board = match size.strip_prefix("graph:") {
            Some(graph) => parse_graph(graph).ok_or_else(refusal)??,
            None => Self::new(side(rows)?, side(cols)?)?,
        };
        let (mut holes, mut used, mut avoided) = (Vec::new(), Vec::new(), Vec::new());
        for word in words {
            match word.split_once('=') {
                Some(("piece", piece)) => board = board.with_piece(piece.parse()?),
                Some(("wrap", wrap)) => board = board.with_wrap(wrap.parse()?),
                Some((key @ ("use" | "avoid"), links)) => {
                    let links =
                        twos(links, |name| board.escaped_square(name)).ok_or_else(refusal)?;
                    if key == "use" { &mut used } else { &mut avoided }.extend(links);
                }
                _ => holes.push(board.escaped_square(word).ok_or_else(refusal)?),
            }
        }
        board.with_holes(holes)?.with_used(used)?.with_avoided(avoided)
    }
}

/// Reads `TITLE:NAME,NAME:1-2`.
fn parse_graph(text: &str) -> Option<Result<Board, Error>> {
    let (title, names, links) = text.split(':').collect_tuple()?;
    let names: Vec<String> = names.split(',').map(unescaped).collect::<Option<_>>()?;
    let links = twos(links, |place| place.parse::<usize>().ok()?.checked_sub(1))?;
    Some(Board::of_graph(&unescaped(title)?, names, links.into_iter().map(Into::into)))
}

/// Reads `a-b,c-d`.
fn twos<T>(text: &str, read: impl Fn(&str) -> Option<T>) -> Option<Vec<[T; 2]>> {
    let two = |word: &str| word.split_once('-').and_then(|(a, b)| Some([read(a)?, read(b)?]));
    text.split_terminator(',').map(two).collect()
}

fn escaped(text: &str) -> impl Display {
    utf8_percent_encode(text, NON_ALPHANUMERIC)
}

fn unescaped(word: &str) -> Option<String> {
    percent_decode_str(word).decode_utf8().ok().map(String::from)
}

/// A square's name on a board with this many rows.
struct Name {
    square: Square,
    rows: u16,
    wiring: Option<Arc<Wiring>>,
    is_quoted: bool,
}

impl Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (row, col) = (self.square.row(), self.square.col());
        if let Some(name) = self.wiring.as_ref().map(|wiring| wiring.name(self.square)) {
            match (f.alternate(), self.is_quoted) {
                (true, _) => write!(f, "{}", escaped(&name)),
                (_, true) => write!(f, "\"{}\"", name.replace('\\', r"\\").replace('"', "\\\"")),
                _ => f.write_str(&name),
            }
        } else if row < self.rows {
            write!(f, "{}{}", ColumnName(col), self.rows - row)
        } else {
            write!(f, "{},{}", u32::from(row) + 1, u32::from(col) + 1)
        }
    }
}

struct ColumnName(u16);

impl Display for ColumnName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 >= 26 {
            Self(self.0 / 26 - 1).fmt(f)?;
        }
        f.write_char(char::from(b'a' + (self.0 % 26) as u8))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_count_ranks_from_the_bottom_and_columns_past_z() {
        let board = Board::new(6, 800).unwrap();
        let name = |row: u16, col: u16| board.name(Square::new(row, col)).to_string();
        assert_eq!([name(0, 0), name(5, 25), name(5, 26)], ["a6", "z1", "aa1"]);
        assert_eq!([name(0, 701), name(0, 702), name(6, 0)], ["zz6", "aaa6", "7,1"]);
    }

    #[test]
    fn a_name_leads_back_to_its_square_and_nothing_else_does() {
        let board = Board::new(3, 800).unwrap().with_holes([Square::new(0, 0)]).unwrap();
        assert!(board.squares().all(|s| board.square(&board.name(s).to_string()) == Some(s)));
        for name in ["", "a", "3", "a3", "a0", "a4", "b+1", "b01", "zzzzz1", "B1", "b1 "] {
            assert_eq!(board.square(name), None, "{name}");
        }
    }

    #[test]
    fn a_board_displays_its_holes_once_in_reading_order() {
        let holes = [Square::new(3, 1), Square::new(0, 0), Square::new(3, 1)];
        let board = Board::new(5, 6).unwrap().with_holes(holes).unwrap();
        assert_eq!((board.to_string().as_str(), board.square_count()), ("5x6 a5 b2", 28));
    }

    #[test]
    fn a_board_is_read_back_from_its_display() {
        for text in [
            "6x6",
            "5x6 a5 b2",
            "3x4 piece=0:3,2:2",
            "4x4 a1 piece=0:1 wrap=both",
            "6x6 use=b3-a1 avoid=c5-b3,d4-b3",
        ] {
            assert_eq!(text.parse::<Board>().unwrap().to_string(), text);
        }
        assert_eq!("8".parse::<Board>().unwrap(), Board::new(8, 8).unwrap());
        for text in ["", "x", "6x", "0x3", "6x6x6", "6x6 g1", "6x6 piece=", "6x6 wrap=x", "1 a1"] {
            assert!(text.parse::<Board>().is_err(), "{text}");
        }
    }
}
