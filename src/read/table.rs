//! Where the cells of a grid stand in a text: the one reader of tours, clues and maps.
//!
//! Borders are dropped. Rows are the lines, unless brackets or semicolons draw others. Delimiters
//! give the columns, or else the alignment does, or else the cells are counted off. Only labels are
//! left open, since a row of a wazir's tour counts by one as they do: there is a grid with and
//! without each edge that may be labels.

use std::cell::LazyCell;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::block::{Block, Wording};
use super::grid::{Cell, Grid};
use super::problem::Problem;
use super::token::{DELIMITERS, UNSEEN, is_separator};
use crate::board::Board;

/// Room for the largest board, with its labels.
const MOST_CELLS: usize = (Board::MAX_SIDE as usize + 10).pow(2);
/// The same, with rules and tall cells.
pub(super) const MOST_LINES: usize = 5 * Board::MAX_SIDE as usize;

/// The note for rows that are numbered from the top.
pub(super) const AS_IN_CHESS: &str = "squares are named as in chess, with a1 at the bottom left";

/// What a grid is read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// It may stand in a comment, and words may come between its rows.
    Tour,
    Clues,
    /// Each character is a cell, and any may be used.
    Map,
}

#[derive(Clone, Copy)]
struct Row<'a> {
    text: &'a str,
    /// The lines above it, less borders.
    number: usize,
}

/// Some rows of a text, and what was assumed in finding them.
#[derive(Clone)]
struct Table<'a> {
    block: Block<'a>,
    purpose: Purpose,
    hole: Option<Cell>,
    rows: Vec<Row<'a>>,
    /// Whether the rows are lines, in which the places of their cells mean something.
    are_lines: bool,
    notes: Vec<&'static str>,
}

/// The text of each cell of each row. An empty cell has none, and an empty line has no cells.
type Cells<'a> = Vec<Vec<&'a str>>;

impl Block<'_> {
    /// The grids that it may be, from the one with the most labels taken off to the one with none.
    pub(crate) fn grids(
        self,
        purpose: Purpose,
        hole: Option<Cell>,
    ) -> impl DoubleEndedIterator<Item = Result<Grid, Problem>> {
        let (rows, notes) = (Vec::new(), Vec::new());
        let table = Table { block: self, purpose, hole, rows, are_lines: true, notes };
        let all =
            table.readings().map_or_else(|p| vec![Err(p)], |all| all.into_iter().map(Ok).collect());
        all.into_iter().map(|table: Result<Table, Problem>| table?.grid())
    }

    /// The first grid that `read` accepts. No moves vouch for such a one, so an edge is taken for
    /// labels only if it cannot be cells.
    pub(crate) fn read_grid<T>(
        self,
        purpose: Purpose,
        hole: Option<Cell>,
        read: impl Fn(Grid) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let none = Err(Problem::new("there is no grid here"));
        self.grids(purpose, hole).rev().fold(none, |found, grid| found.or_else(|_| read(grid?)))
    }
}

impl<'a> Table<'a> {
    /// The table with and without each edge that may be no part of the grid.
    fn readings(mut self) -> Result<Vec<Self>, Problem> {
        let block = self.block;
        let lines = || block.lines.iter().map(|line| block.text_of(line));
        // A cell takes a byte or more. Empty ones are counted as the rows are laid out.
        let is_long = lines().map(str::len).sum::<usize>() > MOST_CELLS;
        let has_too_many = || lines().flat_map(|line| self.cells(line)).nth(MOST_CELLS).is_some();
        if block.lines.len() > MOST_LINES || is_long && has_too_many() {
            return Err(Problem::too_wide().at(block.at()));
        }
        self.rows = self.lines()?;
        self.drop_size();
        if let Some(rows) = self.drawn_rows() {
            (self.rows, self.are_lines) = (rows, false);
        }
        let mut all = Vec::from_iter(self.uncommented().into_iter().chain([self]));
        for edge in [Self::below_header, Self::above_footer, Self::past_left, Self::short_of_right]
        {
            all = all.into_iter().flat_map(|own| edge(&own).into_iter().chain([own])).collect();
        }
        Ok(all)
    }

    /// The first byte of a piece of the text.
    fn at(&self, piece: &str) -> usize {
        piece.as_ptr().addr() - self.block.text.as_ptr().addr()
    }

    fn problem(&self, row: &Row, message: impl Into<String>) -> Problem {
        Problem::new(message).at(self.at(row.text))
    }

    /// The stretches of a row that have no separator in them.
    fn runs(&self, row: &'a str) -> impl DoubleEndedIterator<Item = &'a str> + Clone + use<'a> {
        let hole = self.hole;
        let runs =
            row.split(move |symbol| is_separator(symbol) && hole != Some(Cell::Symbol(symbol)));
        runs.filter(|run| !run.is_empty())
    }

    /// The cells of a row that are not empty. In a map each is one character, `-1` or `null`.
    fn cells(&self, row: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let (is_map, has_dashes) =
            (self.purpose == Purpose::Map, self.hole == Some(Cell::Symbol('-')));
        self.runs(row).flat_map(move |run| {
            let is_one =
                !is_map || run == "-1" && !has_dashes || Cell::parse(run) == Some(Cell::Null);
            run.split_inclusive(move |_| !is_one)
        })
    }

    /// The cells of a row, with the empty ones that delimiters show, give or take one.
    fn width(&self, row: &'a str) -> usize {
        self.cells(row).count().max(row.matches(DELIMITERS).count())
    }

    fn is_empty(&self, row: &Row<'a>) -> bool {
        self.runs(row.text).next().is_none()
    }

    /// The lines less the borders among them, with one line for each row of tall cells.
    fn lines(&self) -> Result<Vec<Row<'a>>, Problem> {
        let (mut bands, mut number) = (vec![Vec::new()], 0);
        let (mut has_cells, mut is_interrupted) = (false, false);
        for (line, is_rule) in self.block.lines.iter().zip(self.rules()) {
            number += line.blanks as usize + usize::from(!is_rule);
            let row = Row { text: self.block.text_of(line), number };
            is_interrupted |= has_cells && line.follows_prose && self.purpose != Purpose::Tour;
            if is_rule {
                bands.push(Vec::new());
            } else if is_interrupted && !self.is_empty(&row) {
                return Err(self.problem(&row, "words come between this row and the one before"));
            } else {
                has_cells |= !self.is_empty(&row);
                bands.last_mut().expect("there is a band").push(row);
            }
        }
        // A Markdown table must have a header, which is often left empty.
        if matches!(&bands[..], [header, _] if header.len() == 1 && self.is_empty(&header[0])) {
            bands.remove(0);
        }
        bands.retain(|band| !band.is_empty());
        let row = |(band, number): (&Vec<Row<'a>>, usize)| {
            let written = band.iter().filter(|row| !self.is_empty(row)).at_most_one().ok()?;
            (band.len() == bands[0].len() && bands.len() > 1)
                .then(|| Row { number, ..*written.unwrap_or(&band[0]) })
        };
        Ok(bands.iter().zip(0..).map(row).collect::<Option<_>>().unwrap_or_else(|| bands.concat()))
    }

    /// Whether each line is a border. One of marks alone is a row if other rows have such cells,
    /// or if it has a mark for each column: it may be all that a path failed to reach.
    fn rules(&self) -> Vec<bool> {
        const STROKES: [char; 4] = ['-', '_', '~', '+'];
        let is_map = self.purpose == Purpose::Map;
        let is_mark =
            |symbol: char| STROKES.contains(&symbol) || !is_map && !symbol.is_alphanumeric();
        let is_marks = |line: &'a str| self.runs(line).all(|run| run.chars().all(is_mark));
        let lines = Vec::from_iter(self.block.lines.iter().map(|line| self.block.text_of(line)));
        let others = || lines.iter().filter(|line| !is_marks(line)).map(|line| self.cells(line));
        let width = LazyCell::new(|| others().map(Iterator::count).max().unwrap_or(usize::MAX));
        let used = LazyCell::new(|| {
            FxHashSet::from_iter(others().flatten().filter(|cell| is_marks(cell)))
        });
        let is_fenced = is_marks(lines[0]) && is_marks(lines[lines.len() - 1]);
        let is_row = |index: usize, line: &'a str| {
            let Some((run, mark)) = self.runs(line).zip(self.cells(line)).next() else {
                return !line.contains(['[', ']', '{', '}']);
            };
            let length = if run.starts_with(STROKES) { run.len() } else { 0 };
            let is_underline = length > 2
                || length == 2 && is_fenced
                || length > 0 && index == 1 && lines.len() > 2;
            let is_used = used.contains(mark)
                || self.hole == Cell::parse(mark)
                || *width == usize::MAX && !is_underline;
            let count = self.cells(line).count();
            is_used && count <= *width || count == *width && !is_underline
        };
        let is_joint = |symbol: char| {
            matches!(symbol, '+' | '=' | '─'..='╿') && self.hole != Some(Cell::Symbol(symbol))
        };
        let is_drawn = |line: &str| {
            line.contains(is_joint)
                || !is_map
                    && ["---|", "___|", ":-", "-:", "/*", "*/"].iter().any(|s| line.contains(s))
        };
        let is_rule = |(index, line): (usize, &&'a str)| {
            is_marks(line) && (is_drawn(line) || !is_row(index, line))
        };
        lines.iter().enumerate().map(is_rule).collect()
    }

    /// Drops a first line like `5 6` or `5`, which announces how many rows follow.
    fn drop_size(&mut self) {
        let Some((first, rest)) = self.rows.split_first() else { return };
        let line = first.text.trim_end().replace(" x ", " ");
        let sides = line.split([' ', ',', 'x']).map(str::parse::<usize>);
        let sides = sides.take(3).collect::<Result<Vec<usize>, _>>().unwrap_or_default();
        let is_wider = || rest.iter().any(|row| self.width(row.text) > sides.len());
        if sides.len() < 3
            && sides.contains(&rest.len())
            && sides.iter().min() > Some(&1)
            && is_wider()
        {
            self.rows.remove(0);
        }
    }

    /// The rows that brackets draw, or on a single line semicolons and slashes.
    fn drawn_rows(&self) -> Option<Vec<Row<'a>>> {
        const BRACKETS: [char; 6] = ['[', ']', '{', '}', '(', ')'];
        let (first, last) = (self.rows.first()?.text, self.rows.last()?.text);
        let whole = &self.block.text[self.at(first)..self.at(last) + last.len()];
        let lengths =
            |rows: &[Row<'a>]| Vec::from_iter(rows.iter().map(|row| self.cells(row.text).count()));
        let may_wrap = self.purpose == Purpose::Tour && self.hole.is_none() && first.contains('[');
        let is_used = |marks: &&[char]| marks.iter().any(|&mark| whole.contains(mark));
        [&BRACKETS[..], &[';', '/', '|']].into_iter().filter(is_used).find_map(|marks| {
            let rows = whole.split(marks).map(|text| Row { text, number: 0 });
            let rows = rows.filter(|row| !self.is_empty(row) && !row.text.starts_with("# =>"));
            let rows = rows.take(MOST_LINES).collect_vec();
            let are_rows = match (&lengths(&rows)[..], self.rows.len()) {
                // A long list in one pair of brackets is wrapped wherever its lines are full.
                ([_], _) => {
                    marks == BRACKETS && may_wrap && !lengths(&self.rows).iter().all_equal()
                }
                (own, 1) => own.iter().filter(|&&length| length > 1).count() > 1,
                (own, _) => marks == BRACKETS && own.first() > Some(&1) && own.iter().all_equal(),
            };
            (are_rows && rows.len() < MOST_LINES).then_some(rows)
        })
    }

    /// A tour's rows after a comment mark that opens them all, and before it if it closes them too.
    /// A mark that is also used as a cell, or is padded as one, is no such thing.
    fn uncommented(&self) -> Option<Self> {
        let top = self.rows.first().filter(|_| self.purpose == Purpose::Tour)?.text;
        let is_mark =
            |run: &&str| ["#", "*", "--"].contains(run) || top.contains("- [") && *run == "-";
        let mark = self.runs(top).next().filter(is_mark)?;
        let mut rest =
            self.noting("the mark before each row is taken for a comment mark or a frame");
        let is_frame = self.rows.iter().all(|row| row.text.trim_end().ends_with(mark));
        for row in &mut rest.rows {
            row.text = row.text.trim().strip_prefix(mark)?;
            row.text =
                if is_frame { row.text.trim_end_matches(['#', '*', '-', ' ']) } else { row.text };
        }
        let cells = || rest.rows.iter().flat_map(|row| self.runs(row.text));
        let is_padded =
            mark == "#" && cells().map(str::len).max() == Some(self.at(mark) + 1 - self.at(top));
        let is_cell = is_padded || self.hole == Cell::parse(mark) || cells().contains(&mark);
        (!is_cell && rest.rows.len() > 1).then_some(rest)
    }

    fn noting(&self, note: &'static str) -> Self {
        Self { notes: [&self.notes[..], &[note]].concat(), ..self.clone() }
    }

    fn below_header(&self) -> Option<Self> {
        let index = self.rows.iter().position(|row| !self.is_empty(row))?;
        self.beside_labels(self.rows[index].text, &self.rows[index + 1..])
    }

    fn above_footer(&self) -> Option<Self> {
        let index = self.rows.iter().rposition(|row| !self.is_empty(row))?;
        self.beside_labels(self.rows[index].text, &self.rows[..index])
    }

    /// The `rest`, if `line` has a label for each of its columns, perhaps after a word.
    fn beside_labels(&self, line: &'a str, rest: &[Row<'a>]) -> Option<Self> {
        let labels =
            Vec::from_iter(self.runs(line).skip_while(|run| run.contains(char::is_alphabetic)));
        let is_covered = |row: &Row<'a>| self.width(row.text) <= labels.len() + 3;
        let are_labels = labels.len() > 2
            && count_by_one(&labels)
            && rest.len() > 1
            && rest.iter().all(is_covered);
        are_labels.then(|| Self { rows: rest.to_vec(), ..self.clone() })
    }

    fn past_left(&self) -> Option<Self> {
        let labels = Vec::from_iter(self.rows.iter().filter_map(|row| self.runs(row.text).next()));
        let is_from_top =
            Cell::parse(labels.first().filter(|_| count_by_one(&labels))?) == Some(Cell::Number(1));
        let mut rest = if is_from_top { self.noting(AS_IN_CHESS) } else { self.clone() };
        for (row, label) in rest.rows.iter_mut().filter(|row| !self.is_empty(row)).zip(labels) {
            let after = row.text[self.at(label) + label.len() - self.at(row.text)..]
                .trim_start_matches('"');
            row.text = after.strip_prefix([',', ';', '\t']).unwrap_or(after);
        }
        Some(rest)
    }

    fn short_of_right(&self) -> Option<Self> {
        let labels =
            Vec::from_iter(self.rows.iter().filter_map(|row| self.runs(row.text).next_back()));
        let mut rest = count_by_one(&labels).then(|| self.clone())?;
        for (row, label) in rest.rows.iter_mut().filter(|row| !self.is_empty(row)).zip(labels) {
            row.text = &row.text[..self.at(label) - self.at(row.text)];
        }
        Some(rest)
    }

    fn grid(&self) -> Result<Grid, Problem> {
        if self.rows.iter().all(|row| self.is_empty(row)) {
            return Err(Problem::new("there is no grid here").at(self.block.at()));
        }
        let (cells, is_loose) = match DELIMITERS.into_iter().find_map(|mark| self.delimited(mark)) {
            Some(delimited) => delimited,
            None => (self.aligned().map_or_else(|| self.counted(), Ok)?, false),
        };
        let rows =
            Vec::from_iter(self.rows.iter().zip(cells).filter(|(_, cells)| !cells.is_empty()));
        // A whole row of holes is an empty line.
        let places = match self.hole == Some(Cell::Empty) && self.are_lines {
            true => spread(rows.iter().map(|(row, _)| row.number)),
            false => (0..rows.len()).collect(),
        };
        let lengths = || rows.iter().map(|(_, cells)| cells.len());
        let size @ [height, width] = [places[rows.len() - 1] + 1, lengths().fold(0, usize::max)];
        if height * width > MOST_CELLS {
            return Err(Problem::too_wide().at(self.block.at()));
        }
        let mut cells = Vec::with_capacity(height * width);
        for ((row, texts), place) in rows.iter().zip(places) {
            let empty = (Cell::Empty, self.at(row.text) as u32);
            cells.resize(place * width, empty);
            for text in texts {
                let at = self.at(if text.is_empty() { row.text } else { text });
                cells.push((self.cell(text)?, at as u32));
            }
            cells.resize((place + 1) * width, empty);
        }
        let due = rows[0].1.len();
        let short_row = lengths().find_position(|&own| own != due).map(|(index, own)| {
            let message = format!(
                "this row has {own} squares and the first has {due}: give each a mark, \
                 or if short rows end in holes, say so with --hole-char ' '"
            );
            self.problem(rows[index].0, message)
        });
        Ok(Grid { size, cells, is_loose, short_row, notes: self.notes.clone() })
    }

    /// Outside a map, a letter that nobody has given a meaning is more likely a slip than a mark.
    fn cell(&self, text: &str) -> Result<Cell, Problem> {
        const WHAT: &str = "a grid has whole numbers, . for a square without one, \
                            and # or the --hole-char for a hole";
        let is_known = |cell: Cell| {
            cell.is_piece() || [Some(Cell::Symbol('x')), self.hole].contains(&Some(cell))
        };
        let is_cell =
            |&cell: &Cell| !cell.is_letter() || is_known(cell) || self.purpose == Purpose::Map;
        let wanted = if self.purpose == Purpose::Clues { "clue" } else { "step" };
        let refusal =
            || Problem::quoting(self.block.text, self.at(text), &format!("no {wanted}: {WHAT}"));
        Cell::parse(text).filter(is_cell).ok_or_else(refusal)
    }

    /// The fields between delimiters, if none holds two cells, and whether they have no frame.
    fn delimited(&self, mark: char) -> Option<(Cells<'a>, bool)> {
        let rows = || self.rows.iter().map(|row| row.text);
        let most = rows().map(|row| row.matches(mark).count()).max()?;
        (self.hole != Some(Cell::Symbol(mark))).then_some(())?;
        (most > 0 && most * self.rows.len() <= 2 * MOST_CELLS).then_some(())?;
        let cell = |field| self.cells(field).at_most_one().ok().map(Option::unwrap_or_default);
        let mut cells: Cells =
            rows().map(|row| row.split(mark).map(cell).collect()).collect::<Option<_>>()?;
        cells.iter_mut().filter(|row| **row == [""]).for_each(Vec::clear);
        let is_framed = mark == '|' && cells.iter().all(|row| matches!(row[..], [] | ["", .., ""]));
        for row in cells.iter_mut().filter(|row| !row.is_empty()) {
            if is_framed {
                *row = row[1..row.len() - 1].to_vec();
            } else if mark == '\t' {
                // An editor may trim the tabs that end a line.
                row.resize(most + 1, "");
            }
        }
        Some((cells, !is_framed))
    }

    /// Where each cell of a row begins and ends on a screen, which has tab stops.
    fn spans(&self, row: &'a str) -> Vec<[u32; 2]> {
        let text = self.block.text;
        let mut from = text[..self.at(row)].rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let mut column = 0;
        let span = |cell: &str| {
            for symbol in text[std::mem::replace(&mut from, self.at(cell))..self.at(cell)].chars() {
                column += if symbol == '\t' { 8 - column % 8 } else { u32::from(symbol != UNSEEN) };
            }
            [column, column + cell.chars().count() as u32]
        };
        self.cells(row).map(span).collect()
    }

    /// The columns that blanks set apart from top to bottom, if no two cells of a row share one.
    fn aligned(&self) -> Option<Cells<'a>> {
        self.are_lines.then_some(())?;
        let rows = self.rows.iter().map(|row| self.spans(row.text)).collect_vec();
        let unlike = rows.iter().dedup().collect_vec();
        let all = || unlike.iter().copied().flatten();
        let pairs = || unlike.iter().flat_map(|row| row.windows(2));
        // In a spaced map, one square out of line must not make a column of every space.
        let touching = pairs().filter(|two| two[0][1] == two[1][0]).count();
        let space = u32::from(8 * touching <= pairs().count());
        let mut ends: Vec<usize> = Vec::new();
        for [start, end] in FxHashSet::from_iter(all().copied()).into_iter().sorted() {
            let overlapped = ends.pop_if(|last| (start as usize) < *last);
            ends.push(overlapped.unwrap_or(0).max((end + space) as usize));
        }
        let col = |span: &[u32; 2]| ends.partition_point(|&end| end <= span[0] as usize);
        // Rows of one length have blanks only if the columns keep to one edge.
        let is_flush = |edge: usize| {
            let mut edges = vec![None; ends.len()];
            all().all(|span| *edges[col(span)].get_or_insert(span[edge]) == span[edge])
        };
        let is_even = rows.iter().map(Vec::len).filter(|&length| length > 0).all_equal();
        // A caption moves the first row to the right, and trimming a text moves it to the left.
        let firsts = rows.iter().filter_map(|row| row.first()).collect_vec();
        let is_trimmed = firsts[0][0] == 0
            && matches!(firsts[1..].iter().map(|span| col(span)).all_equal_value(), Ok(1..));
        let has_caption = self.block.lines.iter().any(|line| line.wording == Wording::Caption);
        let may_be_shaped = self.purpose == Purpose::Map || self.hole == Some(Cell::Empty);
        let is_moved = has_caption || is_trimmed && !may_be_shaped;
        if !pairs().all(|two| col(&two[0]) < col(&two[1]))
            || is_even && (is_moved || !is_flush(0) && !is_flush(1))
        {
            return None;
        }
        // A wide gap is a whole column of holes.
        let places = match may_be_shaped {
            true => spread(ends.iter().copied()),
            false => (0..ends.len()).collect(),
        };
        let width = Some(places.last()? + 1).filter(|width| width * rows.len() <= MOST_CELLS)?;
        let cells = |(row, spans): (&Row<'a>, &Vec<[u32; 2]>)| {
            let mut cells = vec![""; if spans.is_empty() { 0 } else { width }];
            self.cells(row.text)
                .zip(spans)
                .for_each(|(cell, span)| cells[places[col(span)]] = cell);
            cells
        };
        Some(self.rows.iter().zip(&rows).map(cells).collect())
    }

    /// The cells as they come. That would move a row's blanks to its end, so where they might be
    /// taken for holes, a row must have none.
    fn counted(&self) -> Result<Cells<'a>, Problem> {
        let cells: Cells = self.rows.iter().map(|row| self.cells(row.text).collect()).collect();
        let is_even = cells.iter().map(Vec::len).filter(|&length| length > 0).all_equal();
        let is_blank_map = self.purpose == Purpose::Map && self.hole == Some(Cell::Empty);
        let indent = |row: &Row<'a>| self.spans(row.text).first().map(|span| span[0]);
        let least = LazyCell::new(|| self.rows.iter().filter_map(indent).min());
        let is_askew = |row: &&Row<'a>| indent(row) > *least || row.text.trim().contains("  ");
        let may_have_holes = self.are_lines && self.hole.is_some() && (!is_even || is_blank_map);
        let refuse =
            |row| self.problem(row, "this row is not in line with the others: draw each hole");
        self.rows
            .iter()
            .filter(|_| may_have_holes)
            .find(is_askew)
            .map(refuse)
            .map_or(Ok(cells), Err)
    }
}

/// Whether labels count by one, up or down, from 0, 1 or `a`.
fn count_by_one(labels: &[&str]) -> bool {
    let values = labels.iter().map(|label| match Cell::parse(label)? {
        Cell::Symbol(letter @ 'a'..='z') => Some(letter as u32 - 'a' as u32),
        cell => cell.step(),
    });
    let counts_from = |first: u32| {
        let run = (first..first + labels.len() as u32).map(Some);
        values.clone().eq(run.clone()) || values.clone().eq(run.rev())
    };
    labels.len() > 1 && (counts_from(0) || counts_from(1))
}

/// Numbers ascending places from 0, with the closest two a step apart, so leaving out the empty.
fn spread(places: impl Iterator<Item = usize> + Clone) -> Vec<usize> {
    let gaps = places.tuple_windows().map(|(one, next)| next - one);
    let (pitch, mut index) = (gaps.clone().min().unwrap_or(1), 0);
    let next = |gap: usize| {
        index += (gap + (pitch - 1) / 2) / pitch;
        index
    };
    [0].into_iter().chain(gaps.map(next)).collect()
}
