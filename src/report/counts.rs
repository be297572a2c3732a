//! The answers of `count` and `merge`, for one board or a range.

use std::io::{self, Write};

use itertools::{Itertools, chain};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde_json::json;

use super::json::Names;
use super::records::{Records, Value};
use super::svg::{self, Series, Shade};
use super::table::{self, FAINT, STRONG};
use super::title::{range_title, title};
use super::{Format, Grouped, json};
use crate::board::{Board, Link, Square};
use crate::count::{By, Counts, Symmetry, Tours};
use crate::question::{Kind, Question};
use crate::run::error::{Error, invalid};

/// The formats of [`counts`].
pub const COUNT_FORMATS: &[Format] =
    &[Format::Table, Format::Csv, Format::Tsv, Format::Xlsx, Format::Json, Format::Svg];

/// The formats of [`range`].
pub const RANGE_FORMATS: &[Format] = &[
    Format::Table,
    Format::Csv,
    Format::Tsv,
    Format::Xlsx,
    Format::Json,
    Format::Svg,
    Format::Bfile,
];

/// Writes a count with these rows.
pub fn counts(out: &mut dyn Write, format: Format, counts: &Counts, by: By) -> io::Result<()> {
    let (question, board) = (counts.question(), counts.question().board());
    require_room(format, question, by).map_err(io::Error::other)?;
    match format {
        Format::Csv | Format::Tsv | Format::Xlsx => records(counts, by).write(out, format),
        Format::Json => {
            let document = json!({
                "board": board.to_string(),
                "played": question.played().map(|played| Names(board, played.squares())),
                "end": question.end().map(|end| board.name(end).to_string()),
                "rows": json::rows(&records(counts, by)),
                "totals": json::rows(&records(counts, By::Board).without(&["board"]))[0],
            });
            json::write_document(out, &document)
        }
        Format::Svg if by == By::Move => svg::write(out, &[link_map(counts)]),
        Format::Svg => svg::write(out, &[heat_map(counts)]),
        _ => write_table(out, counts, by),
    }
}

/// Writes a row for each board of a range, or plots them.
pub fn range(out: &mut dyn Write, format: Format, all: &[Counts]) -> io::Result<()> {
    range_by(out, format, all, By::Board)
}

/// The same with these rows for each, after its name.
pub(crate) fn range_by(
    out: &mut dyn Write,
    format: Format,
    all: &[Counts],
    by: By,
) -> io::Result<()> {
    let Some((first, last)) = all.first().zip(all.last()) else { return Ok(()) };
    let of_board = |counts: &Counts| {
        let (board, own) = (counts.question().board(), records(counts, by).without(&["board"]));
        let name =
            Value::Text(if format == Format::Table { board.title() } else { board.to_string() });
        let rows = own.rows.into_iter().map(|row| chain([name.clone()], row).collect()).collect();
        Records { columns: chain(["board"], own.columns).collect(), rows }
    };
    let rows = all.iter().flat_map(|counts| of_board(counts).rows).collect();
    let records = Records { rows, ..of_board(first) };
    let title = range_title(noun(first), first.question(), last.question());
    match format {
        Format::Csv | Format::Tsv | Format::Xlsx => records.write(out, format),
        Format::Json => json::write_document(out, &json!({ "rows": json::rows(&records) })),
        Format::Bfile => write_bfile(out, &title, all),
        Format::Svg => {
            let caption = "On a scale of powers of ten. Boards with none are left out.";
            svg::write(out, &[plot(all).titled(&title, caption)])
        }
        _ => {
            let unwanted = first.cycles().is_none().then_some("cycles");
            table::heading(out, &title)?;
            table::records(out, &records.without(unwanted.as_slice()))
        }
    }
}

/// The terms go by the side that grows.
fn write_bfile(out: &mut dyn Write, title: &str, all: &[Counts]) -> io::Result<()> {
    let (first, last) = (&all[0], &all[all.len() - 1]);
    let only_rows_grow =
        all.len() > 1 && first.question().board().cols() == last.question().board().cols();
    let (lines, side): (_, fn(&Board) -> u16) =
        if only_rows_grow { ("rows", Board::rows) } else { ("columns", Board::cols) };
    let question = last.question();
    let is_directed =
        question.has_chosen_starts() || question.played().is_some() || question.end().is_some();
    let (term, meaning): (fn(&Counts) -> BigUint, _) = if last.is_distinct() {
        (|counts| counts.tours().total().clone(), "classes under symmetry")
    } else if is_directed {
        (|counts| counts.tours().total().clone(), "tours")
    } else if question.kind() == Kind::Closed {
        (|counts| counts.cycles().cloned().unwrap_or_default(), "cycles")
    } else {
        // The tour of one square is its own reverse.
        (|counts| (counts.tours().total() + 1_u8) / 2_u8, "tours, with a reverse as one")
    };
    writeln!(out, "# {title}\n# a(n) counts the {meaning}, on the board of n {lines}.")?;
    all.iter().try_for_each(|counts| {
        writeln!(out, "{} {}", side(counts.question().board()), term(counts))
    })
}

/// Refuses, before the search, a table of one board that the format could not hold.
pub(crate) fn require_room(format: Format, question: &Question, by: By) -> Result<(), Error> {
    /// What a sheet has room for: below its header, and in one cell.
    const ROWS: usize = (1 << 20) - 1;
    const CHARACTERS: usize = 32_767;
    if format == Format::Bfile {
        return Err(invalid!("a b-file has a line for each board of a range, such as -b 3x1..100"));
    }
    let fits = match (format, by) {
        (Format::Svg, By::Ends | By::Board | By::Symmetry) => {
            return Err(invalid!("a picture shows the tours by start or by move: leave out --by"));
        }
        (Format::Xlsx, By::Board) => question.board().to_string().len() <= CHARACTERS,
        (Format::Xlsx, _) => by.most_rows(question) <= ROWS,
        _ => true,
    };
    let refusal =
        || invalid!("this table may be too large for a sheet: write csv, which takes any");
    fits.then_some(()).ok_or_else(refusal)
}

/// The memory that a table of one board takes to write, besides its rows. Only a workbook is made
/// whole before it is written.
pub(crate) fn bytes_to_write(formats: &[Format], question: &Question, by: By) -> u64 {
    const BYTES_PER_ROW: u64 = 1280;
    if formats.contains(&Format::Xlsx) { BYTES_PER_ROW * by.most_rows(question) as u64 } else { 0 }
}

/// Open, closed and total: those that a question of this kind has.
fn figures(tours: &Tours) -> impl Iterator<Item = (&'static str, &BigUint)> {
    let total = tours.open().and(tours.closed()).and(Some(tours.total()));
    let all = [("open", tours.open()), ("closed", tours.closed()), ("total", total)];
    all.into_iter().filter_map(|(name, count)| Some((name, count?)))
}

fn records(counts: &Counts, by: By) -> Records {
    let (question, board) = (counts.question(), counts.question().board());
    let names = figures(counts.tours()).map(|(name, _)| name);
    let values = |tours| figures(tours).map(|(_, count)| Value::Count(count.clone()));
    match by {
        By::Start => {
            let row = |(start, tours)| chain(Value::place(board, start), values(tours)).collect();
            let columns = chain(["square", "row", "col"], names).collect();
            Records { columns, rows: counts.by_start().map(row).collect() }
        }
        By::Ends => {
            let name = |square| Value::name(board, square);
            let row = |(start, end, tours): (_, _, &BigUint)| {
                vec![name(start), name(end), Value::Count(tours.clone())]
            };
            let rows = counts.by_ends().into_iter().flatten().map(row).collect();
            Records { columns: vec!["start", "end", "tours"], rows }
        }
        By::Move => {
            let row = |(link, tours): (Link, &BigUint)| {
                chain(link.map(|end| Value::name(board, end)), [Value::Count(tours.clone())])
                    .collect()
            };
            Records {
                columns: vec!["from", "to", "tours"],
                rows: counts.by_move().map(row).collect(),
            }
        }
        By::Symmetry => {
            let row = |(Symmetry { order, name }, classes)| {
                chain([Value::Text(name.to_owned()), Value::Number(order)], values(classes))
                    .collect()
            };
            let columns = chain(["symmetry", "order"], names).collect();
            Records { columns, rows: counts.by_symmetry().map(row).collect() }
        }
        By::Board => {
            let cycles = counts.cycles().cloned().map(Value::Count).into();
            let row = chain!([Value::Text(board.to_string())], values(counts.tours()), [cycles]);
            let columns = chain!(["board"], names, ["cycles"]).collect();
            let unwanted = (question.kind() == Kind::Open).then_some("cycles");
            Records { columns, rows: vec![row.collect()] }.without(unwanted.as_slice())
        }
    }
}

fn noun(counts: &Counts) -> &'static str {
    if counts.is_distinct() { "distinct tours" } else { "tours" }
}

/// The title of a board that has this one of the [`figures`] on each start.
fn map_title(question: &Question, figure: &str) -> String {
    let which = if figure == "total" { "all" } else { figure };
    match question.kind() {
        _ if question.has_chosen_starts() => title("tours", question),
        Kind::All => title(&format!("{which} tours from each start"), question),
        _ => title("tours from each start", question),
    }
}

fn write_table(out: &mut dyn Write, counts: &Counts, by: By) -> io::Result<()> {
    let question = counts.question();
    if by == By::Start && !question.has_chosen_starts() && !question.board().is_graph() {
        for (index, (figure, _)) in figures(counts.tours()).enumerate() {
            let of = |(start, tours)| Some((start, figures(tours).nth(index)?.1));
            let map = counts.by_start().filter_map(of).collect();
            table::heading(out, &map_title(question, figure))?;
            table::board_of_counts(out, question.board(), &map)?;
            writeln!(out)?;
        }
    } else {
        table::heading(out, &title(noun(counts), question))?;
        if by != By::Board {
            table::records(out, &records(counts, by).without(&["row", "col"]))?;
            writeln!(out)?;
        }
    }
    write_totals(out, counts)
}

/// Each figure with its meaning: beside it, or if there is no room, above it.
fn write_totals(out: &mut dyn Write, counts: &Counts) -> io::Result<()> {
    let piece = counts.question().board().piece().noun();
    let article = if piece.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" };
    let step = if counts.question().board().is_graph() {
        "one link".to_owned()
    } else {
        format!("{article} {piece}'s move")
    };
    let meaning = |figure: &str| match figure {
        "open" => format!("do not end {step} from their start"),
        "closed" => format!("end {step} from their start"),
        "cycles" => "closed tours, without a start or a direction".to_owned(),
        _ if counts.is_distinct() => "one of each class of like tours".to_owned(),
        _ => "a tour and its reverse count as two".to_owned(),
    };
    let width = Grouped(counts.tours().total()).to_string().len();
    let beside = meaning("open").len().max(meaning("cycles").len()) + 10;
    for (name, count) in figures(counts.tours()).chain(counts.cycles().map(|n| ("cycles", n))) {
        let legend = format!("{name:<6}  {FAINT}{}{FAINT:#}", meaning(name));
        let count = Grouped(count).to_string();
        if width + beside <= table::WIDTH {
            writeln!(out, "{STRONG}{count:>width$}{STRONG:#}  {legend}")?;
        } else {
            writeln!(out, "{legend}")?;
            table::long_number(out, &format!("{count:>0$}", width.min(table::WIDTH - 4)))?;
        }
    }
    Ok(())
}

fn heat_map(counts: &Counts) -> svg::Panel {
    /// A figure longer than this is rounded.
    const ROOM: usize = 15;
    let (question, one) = (counts.question(), BigUint::from(1_u8));
    let most = counts.by_start().map(|(_, tours)| tours.total()).fold(&one, Ord::max);
    let shade = |(start, tours): (Square, &Tours)| {
        let closed = tours.open().and(tours.closed()).filter(|closed| closed.bits() > 0);
        let closed = closed.map(|closed| format!("{} closed", table::figure(closed, ROOM)));
        let lines = chain([table::figure(tours.total(), ROOM)], closed).collect();
        (start, Shade { depth: share(tours.total(), most), lines })
    };
    let total = table::figure(counts.tours().total(), 2 * ROOM);
    let caption = format!("{total} in all. A closed tour ends a move from its start.");
    let map = svg::heat_map(question.board(), &counts.by_start().map(shade).collect(), svg::WHOLE);
    map.titled(&map_title(question, "total"), &caption)
}

fn link_map(counts: &Counts) -> svg::Panel {
    let (question, all) =
        (counts.question(), counts.tours().total().max(&BigUint::from(1_u8)).clone());
    let shares = counts.by_move().map(|(link, tours)| (link, share(tours, &all)));
    let caption = format!(
        "{} in all. A line is as heavy as its share of them.",
        table::figure(counts.tours().total(), 24)
    );
    svg::links(question.board(), shares).titled(&title("tours by each move", question), &caption)
}

fn share(part: &BigUint, whole: &BigUint) -> f64 {
    ((part << 32_u8) / whole).to_f64().unwrap_or(0.0) / 2_f64.powi(32)
}

fn plot(all: &[Counts]) -> svg::Panel {
    let boards = || all.iter().map(|counts| counts.question().board());
    let (across, side): (&str, fn(&Board) -> u16) = if boards().map(Board::rows).all_equal() {
        ("columns", Board::cols)
    } else if boards().map(Board::cols).all_equal() {
        ("rows", Board::rows)
    } else {
        ("rows, with as many more columns", Board::rows)
    };
    let line = |name: &str, figure: fn(&Counts) -> Option<&BigUint>| {
        let point =
            |counts: &Counts| Some((side(counts.question().board()), log10(figure(counts)?)?));
        Series { name: name.to_owned(), points: all.iter().filter_map(point).collect() }
    };
    let name = figures(all[0].tours()).last().map_or("", |(name, _)| name);
    let mut lines =
        vec![line(name, |counts| Some(counts.tours().total())), line("cycles", Counts::cycles)];
    lines.retain(|line| !line.points.is_empty());
    let label = |power| if power == 0.0 { "1".to_owned() } else { format!("1e{power}") };
    svg::plot(&lines, across, label)
}

/// The logarithm of a number above zero, which may be too large for a float.
fn log10(number: &BigUint) -> Option<f64> {
    let dropped = number.bits().checked_sub(1)?.saturating_sub(64);
    Some((number >> dropped).to_f64()?.log10() + dropped as f64 * std::f64::consts::LOG10_2)
}
