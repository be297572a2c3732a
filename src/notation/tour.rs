//! A file that should hold one tour: is it a list of squares, or a grid of steps?

use crate::board::{Board, Square};

use super::error::line_number;
use super::grid::{self, Grid, Rows};
use super::token::{Gap, Item, Token, tokens};
use super::{List, ReadError};

/// How a tour is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Squares in the order of their visits
    List,
    /// The board, with the number of its step on each square
    Grid,
}

#[derive(Debug)]
pub enum Written {
    List(List),
    Grid(Grid),
}

/// A tour as it was written, and anything that was assumed in reading it.
#[derive(Debug)]
pub struct Reading {
    pub written: Written,
    pub notes: Vec<String>,
}

/// Reads a tour, on `board` and in `form` if they are known.
pub fn read_tour(
    text: &str,
    board: Option<&Board>,
    form: Option<Form>,
) -> Result<Reading, ReadError> {
    let mut tokens = tokens(text)?;
    drop_line_captions(&mut tokens);
    let mut reader = Reader { text, board, notes: Vec::new() };
    let written = match (reader.without_titles(&tokens), tokens.first()) {
        ([], Some(word)) => return Err(word.is(text, "no square and no step number")),
        ([], None) => {
            return Err(ReadError::new(text, 0, "there is no tour here: the input is empty"));
        }
        (body, _) => reader.read(body, form)?,
    };
    Ok(Reading { written, notes: reader.notes })
}

/// Drops the word from lines like `Step 3: a1` and `Row 2: 8 11 2 5`, if there are several.
fn drop_line_captions(tokens: &mut Vec<Token>) {
    let is_captioned = |line: &[Token]| match line {
        [word, label, rest @ ..] => {
            word.item == Item::Word
                && number(label).is_some()
                && !rest.is_empty()
                && !rest.iter().any(is_prose)
        }
        _ => false,
    };
    if grid::split(tokens, Gap::LINE).filter(|line| is_captioned(line)).count() > 2 {
        let uncaptioned = |line: &[Token]| {
            let mut line = line[usize::from(is_captioned(line))..].to_vec();
            line[0].gap = Gap::LINE;
            line
        };
        *tokens = grid::split(tokens, Gap::LINE).flat_map(uncaptioned).collect();
    }
}

struct Reader<'a> {
    text: &'a str,
    board: Option<&'a Board>,
    notes: Vec<String>,
}

fn is_prose(token: &Token) -> bool {
    matches!(token.item, Item::Word | Item::Size(..))
}

fn is_data(token: &Token) -> bool {
    matches!(token.item, Item::Name { .. } | Item::Number(_))
}

fn number(token: &Token) -> Option<usize> {
    if let Item::Number(number) = token.item { number.try_into().ok() } else { None }
}

impl Reader<'_> {
    /// Drops the lines of prose above and below, and a caption in front, as in `Tour: a6 b4 …`.
    fn without_titles<'t>(&mut self, mut body: &'t [Token]) -> &'t [Token] {
        if !body.iter().any(|token| is_prose(token) || matches!(token.item, Item::Letter(_))) {
            return body;
        }
        let mut data_left = body.iter().filter(|token| is_data(token)).count();
        while let Some(line) = grid::split(body, Gap::LINE).next().filter(|line| is_title(line)) {
            let caption = line.iter().position(is_data).unwrap_or(line.len());
            let data = line.iter().filter(|token| is_data(token)).count();
            if data > 0 && !line[caption..].iter().any(is_prose) && (data > 3 || data == data_left)
            {
                body = &body[caption..];
                break;
            }
            self.skip(line);
            (body, data_left) = (&body[line.len()..], data_left - data);
        }
        while let Some(line) =
            grid::split(body, Gap::LINE).next_back().filter(|line| is_title(line))
        {
            self.skip(line);
            body = &body[..body.len() - line.len()];
        }
        body
    }

    fn skip(&mut self, line: &[Token]) {
        const MOST_NOTES: usize = 5;
        if line.iter().any(is_data) && self.notes.len() < MOST_NOTES {
            let number = line_number(self.text, line[0].at as usize);
            self.notes.push(format!("line {number} was taken for a title"));
        }
    }

    fn read(&mut self, body: &[Token], form: Option<Form>) -> Result<Written, ReadError> {
        let (count, uncounted) = match body {
            [first, rest @ ..] if rest.first().is_some_and(|next| next.gap.has(Gap::LINE)) => {
                number(first).map_or((None, body), |count| (Some(count), rest))
            }
            _ => (None, body),
        };
        let has_names = body.iter().any(|token| matches!(token.item, Item::Name { .. }));
        if form != Some(Form::Grid) && (has_names || form.is_some() || is_paired(uncounted)) {
            let list = self.list(uncounted)?;
            if let Some(count) =
                count.filter(|&count| count != list.len() && count + 1 != list.len())
            {
                self.notes.push(format!(
                    "the first line says {count}, but {} squares follow",
                    list.len()
                ));
            }
            return Ok(Written::List(list));
        }
        let rows = self.unflattened(grid::rows(body));
        if form.is_none()
            && let Some(list) = self.bare_pairs(&rows)?
        {
            return Ok(Written::List(list));
        }
        // In the first of several rows, a token that is no part of the grid is its label.
        let before_grid = body.iter().take_while(|token| token.at < rows[0][0].at).last();
        if rows.len() > 1
            && !rows[0][0].gap.has(Gap::LINE)
            && before_grid.and_then(number) == Some(1)
        {
            self.notes.push("squares are named as in chess, with a1 at the bottom left".to_owned());
        }
        Grid::read(self.text, &rows).map(Written::Grid)
    }

    fn list(&self, tokens: &[Token]) -> Result<List, ReadError> {
        let list = List::read(self.text, tokens, self.board.map(Board::cols))?;
        if list.len() == 0 { Err(tokens[0].is(self.text, "no square")) } else { Ok(list) }
    }

    /// One line of different numbers, as many as the board has squares, is a grid without its
    /// line ends: pairs would repeat their rows.
    fn unflattened<'t>(&mut self, rows: Rows<'t>) -> Rows<'t> {
        let [line] = rows[..] else { return rows };
        let [height, width] = match self.board {
            Some(board) => [board.rows(), board.cols()].map(usize::from),
            None => [line.len().isqrt(); 2],
        };
        let is_grid = height.min(width) > 2 && height * width == line.len() && all_differ(line);
        if !is_grid {
            return rows;
        }
        self.notes.push(format!("the line was read as a {height}x{width} grid of steps"));
        line.chunks(width).collect()
    }

    /// Reads rows of plain numbers as pairs, if they are in two columns or on one line, or they
    /// make knight's moves.
    fn bare_pairs(&mut self, rows: &[&[Token]]) -> Result<Option<List>, ReadError> {
        let is_even = |row: &&[Token]| row.len().is_multiple_of(2);
        let are_numbers = rows.iter().copied().flatten().all(|token| number(token).is_some());
        if !are_numbers || rows.iter().all(|row| row.len() == 1) {
            return Ok(None);
        }
        let tokens: Vec<Token> = rows.concat();
        if rows.len() == 1 && tokens.len() > 8 && all_differ(&tokens) {
            let message = "this could be a grid without its line ends, or a list of ROW,COL pairs: \
                           give the grid's size with --board, or say --as list";
            return Err(tokens[0].error(self.text, message));
        } else if rows.len() == 1 || rows.iter().all(|row| row.len() == 2) {
            return self.list(&tokens).map(Some);
        }
        let pairs = self.list(&tokens).ok().filter(|list| rows.iter().all(is_even) && leaps(list));
        if pairs.is_some() && all_differ(&tokens) && Grid::read(self.text, rows).is_ok() {
            let message = "this could be a grid of steps or a list of ROW,COL pairs: \
                           say which with --as grid or --as list";
            return Err(tokens[0].error(self.text, message));
        } else if pairs.is_some() {
            self.notes.push("read as ROW,COL pairs; --as grid reads it as a grid".to_owned());
        }
        Ok(pairs)
    }
}

/// Whether a line is prose or column letters, and not a line of the tour with a slip in it.
fn is_title(line: &[Token]) -> bool {
    let (words, data) =
        (line.iter().filter(|t| is_prose(t)).count(), line.iter().filter(|t| is_data(t)).count());
    let opening = line.iter().find(|token| token.item != Item::Hashes);
    // A spreadsheet's row can open with `NaN` or `#REF!`.
    let is_cell = |token: &&Token| is_data(token) && token.gap.has(Gap::COMMA.or(Gap::BREAK));
    let is_row = data > 2 && line.iter().filter(is_cell).count() == data;
    opening.is_some_and(|token| token.item == Item::Word) && !is_row
        || words > data
        || line.iter().all(|t| matches!(t.item, Item::Letter(_)))
}

/// Whether punctuation sets numbers apart in twos, as in `(1 1)->(3 2)` or `1,1 3,2`.
fn is_paired(tokens: &[Token]) -> bool {
    const APART: Gap = Gap::LINE.or(Gap::BRACKET).or(Gap::ARROW).or(Gap::RANGE).or(Gap::BREAK);
    let is_pair = |(index, pair): (usize, &[Token])| match pair {
        [row, col] if number(row).and(number(col)).is_some() && !col.gap.has(APART) => {
            index == 0 || row.gap.has(APART) || col.gap.has(Gap::COMMA) && !row.gap.has(Gap::COMMA)
        }
        _ => false,
    };
    let has_arrows = tokens.iter().skip(1).any(|token| token.gap.has(Gap::ARROW));
    has_arrows || tokens.chunks(2).enumerate().all(is_pair)
}

/// Whether no number above zero comes twice.
fn all_differ(tokens: &[Token]) -> bool {
    let mut seen = std::collections::HashSet::new();
    tokens.iter().filter_map(number).all(|number| number == 0 || seen.insert(number))
}

/// Whether every step of a list is a knight's move.
fn leaps(list: &List) -> bool {
    let squares: Vec<Square> = list.squares(list.extent()).flatten().collect();
    squares.windows(2).all(|step| step[0].is_move_from(step[1]))
}
